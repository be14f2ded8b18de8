//! When a call's time is up.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(super) struct Deadline {
    start: Instant,
    pub(super) limit: Duration,
}

impl Deadline {
    pub(super) fn after(limit: Duration) -> Self {
        Self {
            start: Instant::now(),
            limit,
        }
    }

    pub(super) fn has_passed(self) -> bool {
        self.start.elapsed() >= self.limit
    }

    /// Ends `items` when the time is up. What is made of them must then be thrown away.
    pub(super) fn cut<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.take_while(move |_| !self.has_passed())
    }
}
