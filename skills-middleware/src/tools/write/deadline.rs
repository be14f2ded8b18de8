//! The time limit of a write, which holds even when the disk stops answering.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::tools::output::Failure;

#[derive(PartialEq)]
enum Verdict {
    Committed,
    Expired,
}

/// A race between the writer and the clock. Whichever decides first wins, so a call that is
/// reported as timed out never changes a file later.
#[derive(Default)]
pub(in crate::tools) struct Deadline(OnceLock<Verdict>);

impl Deadline {
    pub(super) fn has_passed(&self) -> bool {
        self.0.get() == Some(&Verdict::Expired)
    }

    /// The point of no return: after it, the caller waits for the writer to finish.
    pub(super) fn commit(&self) -> Result<(), Failure> {
        self.0
            .set(Verdict::Committed)
            .map_err(|_| Failure::timeout())
    }
}

/// Runs `write` on a thread of its own, and gives up on it after `limit`.
pub(in crate::tools) fn within(
    limit: Duration,
    write: impl FnOnce(&Deadline) -> Result<Value, Failure> + Send + 'static,
) -> Result<Value, Failure> {
    let deadline = Arc::new(Deadline::default());
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(&deadline);
    thread::Builder::new()
        .name("skills-write".into())
        .spawn(move || drop(sender.send(write(&shared))))?;

    let finished = match receiver.recv_timeout(limit) {
        Err(RecvTimeoutError::Timeout) if deadline.0.set(Verdict::Expired).is_ok() => {
            return Err(Failure::timeout());
        }
        Err(_) => receiver.recv().ok(),
        Ok(result) => Some(result),
    };
    finished.unwrap_or_else(|| Err(Failure::new("write_failed", "the writer stopped early")))
}
