//! Reads skills on several threads.

use std::num::NonZero;
use std::sync::{LazyLock, Mutex, mpsc};
use std::thread;

/// Starting a thread pays from about this much text.
const BYTES_PER_THREAD: u64 = 64 << 10;
/// What an item costs apart from its text, in the same unit.
const BYTES_PER_ITEM: u64 = 4 << 10;
const MAX_THREADS: usize = 8;
/// Asking reads several files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// The results of `work` on items that have so many `bytes` in all, in any order. If no thread can
/// be started, the caller's does it all.
pub(crate) fn map<T: Send, R: Send>(
    items: Vec<T>,
    bytes: u64,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let helpers = (bytes + items.len() as u64 * BYTES_PER_ITEM) / BYTES_PER_THREAD;
    let threads = items.len().min(helpers as usize + 1).min(*CORES);
    let queue = Mutex::new(items.into_iter());
    let (sender, results) = mpsc::channel();
    let drain = || {
        while let Some(item) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            _ = sender.send(work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(MAX_THREADS) {
            _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    results.try_iter().collect()
}
