//! The time limit of a write, which holds even when the disk stops answering.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::tools::deadline::Deadline;
use crate::tools::output::Failure;

enum Verdict {
    Committed,
    Expired,
}

/// A race between the writer and the clock. Whichever decides first wins, so a call that is
/// reported as timed out never changes a file later.
pub(in crate::tools) struct Race {
    pub(super) deadline: Deadline,
    verdict: OnceLock<Verdict>,
}

impl Race {
    /// The point of no return: after it, the caller waits for the writer to finish.
    pub(super) fn commit(&self) -> Result<(), Failure> {
        self.verdict
            .set(Verdict::Committed)
            .map_err(|_| Failure::timeout())
    }
}

/// Runs `write` on a thread of its own, and gives up on it after `limit`.
pub(in crate::tools) fn within(
    limit: Duration,
    write: impl FnOnce(&Race) -> Result<Value, Failure> + Send + 'static,
) -> Result<Value, Failure> {
    let race = Arc::new(Race {
        deadline: Deadline::after(limit),
        verdict: OnceLock::new(),
    });
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(&race);
    thread::Builder::new()
        .name("skills-write".into())
        .spawn(move || drop(sender.send(write(&shared))))?;

    let finished = match receiver.recv_timeout(limit) {
        Err(RecvTimeoutError::Timeout) if race.verdict.set(Verdict::Expired).is_ok() => {
            return Err(Failure::timeout());
        }
        Err(_) => receiver.recv().ok(),
        Ok(result) => Some(result),
    };
    finished.unwrap_or_else(|| Err(Failure::new("write_failed", "the writer stopped early")))
}
