//! Spreads work over the cores. Where no thread can be started, the caller's does it all.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{self, Builder};

use crate::Definition;

/// Starting a thread pays from about this much text.
const BYTES_PER_THREAD: usize = 64 << 10;
/// What a skill costs apart from its instructions, in the same unit.
const BYTES_PER_SKILL: usize = 4 << 10;
const MOST_THREADS: usize = 8;
/// Asking reads several files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// How many threads these skills are worth, the caller's included.
pub(super) fn threads_for(skills: &[&Definition]) -> usize {
    let bytes = skills
        .iter()
        .map(|it| BYTES_PER_SKILL + it.instructions.len());
    (bytes.sum::<usize>() / BYTES_PER_THREAD + 1)
        .min(*CORES)
        .min(MOST_THREADS)
}

/// What `work` makes of each part, in any order. Each thread has a state `S` of its own.
pub(super) fn map<T: Send, S: Default, R: Send>(
    threads: usize,
    parts: Vec<T>,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let helpers = 1..threads.min(parts.len());
    // Parts differ widely in size, so threads take them one by one.
    let queue = Mutex::new(parts.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        let mut state = S::default();
        Vec::from_iter(std::iter::from_fn(next).map(|part| work(&mut state, part)))
    };
    thread::scope(|scope| {
        let started = helpers.flat_map(|_| Builder::new().spawn_scoped(scope, drain));
        let started = Vec::from_iter(started);
        let mut results = drain();
        for thread in started {
            results.extend(thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    })
}
