//! Decides when a changed file has been saved whole.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use skills_build::Change;

/// How long a file must stay unchanged after its writer has closed it.
const CLOSED_DELAY: Duration = Duration::from_millis(15);
/// The same where no event says that: outside Linux, on a network mount, or in a new folder.
const UNKNOWN_DELAY: Duration = Duration::from_millis(250);
/// The same while a writer has it open. A program may keep a file open for as long as it runs.
const OPEN_DELAY: Duration = Duration::from_secs(10);
/// While a rule file is saved it may be empty, cut short or missing, and still be valid. Only time
/// tells that from a rule that was removed, so this is far longer than a save takes.
const RULE_FILE_DELAY: Duration = Duration::from_millis(500);

/// Who asked for a reload.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trigger {
    /// The application, which has finished writing its own files.
    Call,
    #[cfg(feature = "watch")]
    Watcher,
}

/// For each file with a recent event, whether it is open for writing, and since when.
#[derive(Default)]
pub(super) struct Debounce(Mutex<HashMap<PathBuf, (bool, Instant)>>);

impl Debounce {
    #[cfg(feature = "watch")]
    pub(super) fn record(&self, path: PathBuf, is_open: bool) {
        self.files().insert(path, (is_open, Instant::now()));
    }

    /// Forgets the events that no longer hold anything back.
    #[cfg(feature = "watch")]
    pub(super) fn expire(&self) {
        self.files().retain(|_, (_, at)| at.elapsed() < OPEN_DELAY);
    }

    /// How much longer the file must stay unchanged, for a reload that `began` then.
    pub(super) fn time_left(
        &self,
        change: &Change<'_>,
        began: Instant,
        trigger: Trigger,
    ) -> Duration {
        let delay = match self.files().get(change.path) {
            // The event that closes the caller's own write may still be on its way.
            _ if trigger == Trigger::Call && change.age < UNKNOWN_DELAY => Duration::ZERO,
            Some((true, _)) => OPEN_DELAY,
            Some(&(false, at)) if began.saturating_duration_since(at) <= change.age => CLOSED_DELAY,
            _ => UNKNOWN_DELAY,
        };
        let least = if change.is_rule_file {
            RULE_FILE_DELAY
        } else {
            Duration::ZERO
        };
        delay.max(least).saturating_sub(change.age)
    }

    fn files(&self) -> MutexGuard<'_, HashMap<PathBuf, (bool, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
