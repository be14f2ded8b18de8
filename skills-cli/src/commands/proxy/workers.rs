//! The threads. Those that serve small requests never handle a large body, not even to copy it: the
//! system makes a thread that has just been busy wait for its next turn.

use std::num::NonZero;
use std::time::Duration;
use std::{io, panic, thread};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinSet;

/// With more threads than cores, a body of middling size seldom waits for a huge one to finish.
const SPARE_HEAVY_THREADS: usize = 2;

const HEAVY_THREAD: &str = "skills-heavy";

pub(super) struct Workers {
    /// One thread for each core. Each has its own connections, so a request stays on one core.
    pub(super) light: Vec<Runtime>,
    /// Receives large bodies and injects into them.
    pub(super) heavy: Runtime,
    /// Sends large bodies and receives the answers, which must not wait behind an injection.
    pub(super) sending: Runtime,
}

impl Workers {
    pub(super) fn start() -> io::Result<Self> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let start = |name: &str, threads, on_start: fn()| {
            let mut builder = Builder::new_multi_thread();
            builder.thread_name(name).worker_threads(threads);
            builder.on_thread_start(on_start).enable_all().build()
        };
        let light = (0..cores).map(|_| start("skills-light", 1, || ()));
        Ok(Self {
            light: light.collect::<Result<_, _>>()?,
            heavy: start(HEAVY_THREAD, cores + SPARE_HEAVY_THREADS, lower_priority)?,
            sending: start("skills-sending", cores, leave_one_core)?,
        })
    }

    pub(super) fn stop(self) {
        // Neither an injection nor a name lookup can be interrupted, and nobody waits for them now.
        self.heavy.shutdown_background();
        self.sending.shutdown_background();
        for thread in self.light {
            thread.shutdown_timeout(Duration::from_millis(100));
        }
    }
}

/// Leaves one core to the light threads. A lower priority alone would still let a busy thread finish
/// its time slice, which takes ten times as long as a small request.
fn leave_one_core() {
    #[cfg(target_os = "linux")]
    if let Ok(mut cores) = rustix::thread::sched_getaffinity(None)
        && let Some(first) = (0..rustix::thread::CpuSet::MAX_CPU).find(|&it| cores.is_set(it))
    {
        cores.unset(first);
        // This fails if there is no other.
        let _ = rustix::thread::sched_setaffinity(None, &cores);
    }
}

/// Only Linux has a priority for each thread.
fn lower_priority() {
    leave_one_core();
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

pub(super) fn is_heavy_thread() -> bool {
    thread::current().name() == Some(HEAVY_THREAD)
}

/// Runs `work` on those threads, or else here. Dropping the future cancels it.
pub(super) async fn run_on<T: Send + 'static>(
    threads: Option<&Handle>,
    work: impl Future<Output = T> + Send + 'static,
) -> T {
    let Some(threads) = threads else {
        return work.await;
    };
    let mut task = JoinSet::new();
    task.spawn_on(work, threads);
    match task.join_next().await {
        Some(Ok(output)) => output,
        Some(Err(error)) if error.is_panic() => panic::resume_unwind(error.into_panic()),
        // The process is ending.
        _ => std::future::pending().await,
    }
}
