//! Spreads work over the cores.

use std::panic::resume_unwind;
use std::thread;

/// Fewer items than this are not worth a thread.
const LEAST_SHARE: usize = 12;
const MOST_THREADS: usize = 8;

/// Divides `items` into shares, and returns what `work` makes of each, in order.
pub(super) fn map_shares<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    if items.len() < 2 * LEAST_SHARE {
        return vec![work(items)];
    }
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    let work = &work;
    thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(threads).max(LEAST_SHARE));
        let started = Vec::from_iter(shares.map(|share| {
            (
                share,
                thread::Builder::new().spawn_scoped(scope, move || work(share)),
            )
        }));
        let finished = started.into_iter().map(|(share, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            // WebAssembly, or a process at its limit.
            Err(_) => work(share),
        });
        finished.collect()
    })
}
