//! Shares the reading of skills, which differ widely in size, among all cores.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Starting a thread pays from about this many skills.
const SKILLS_PER_THREAD: usize = 8;

/// The results come in any order.
pub(crate) fn map<T: Send, R: Send>(skills: Vec<T>, read: impl Fn(T) -> R + Sync) -> Vec<R> {
    let helpers = match skills.len() / SKILLS_PER_THREAD {
        0 => 0,
        wanted => wanted.min(thread::available_parallelism().map_or(1, NonZero::get) - 1),
    };
    let queue = Mutex::new(skills.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).map(&read).collect::<Vec<_>>();
    thread::scope(|scope| {
        // If no thread can be started, this one does all the work.
        let helpers: Vec<_> = (0..helpers)
            .flat_map(|_| thread::Builder::new().spawn_scoped(scope, work))
            .collect();
        let mut outcomes = work();
        for helper in helpers {
            outcomes.extend(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        outcomes
    })
}
