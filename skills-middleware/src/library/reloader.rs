//! Makes the next version of a library, and publishes it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use skills_build::{Diagnostic, Error, Loaded, Loader, MemoryFiles};
use tracing::Level;

use super::debounce::{Debounce, Trigger};
use super::listeners::{Listeners, Subscription};
use super::version::{Roots, Version};

/// The longest that a file which is held back delays the next look at the others.
const MAX_WAIT: Duration = Duration::from_millis(500);
const KEPT: &str = "\n  = note: any earlier valid version stays in use";

pub(super) struct Reloader {
    /// Held for a whole reload, so that versions are published in order. Requests never take it.
    pub(super) loader: Mutex<Loader>,
    pub(super) current: Arc<ArcSwap<Version>>,
    pub(super) roots: Arc<Roots>,
    pub(super) diagnostics: Mutex<Vec<Diagnostic>>,
    pub(super) debounce: Arc<Debounce>,
    pub(super) listeners: Listeners,
    /// The listeners that last as long as the library.
    pub(super) subscriptions: Mutex<Vec<Subscription>>,
    /// Wakes the watcher's thread.
    #[cfg(feature = "watch")]
    pub(super) watcher: std::sync::OnceLock<std::sync::mpsc::SyncSender<()>>,
}

impl Reloader {
    /// Starts from what `loader` has `loaded`.
    pub(super) fn new(loaded: Loaded, loader: Loader, labels: Vec<String>) -> Self {
        // Skipped skills make the library smaller than its author expects.
        let skipped = loaded.diagnostics.iter().filter(|found| found.is_error());
        skipped.for_each(|error| report(error.to_string()));

        let roots = Arc::new(Roots {
            paths: loader.roots(),
            labels,
        });
        let version = Version {
            index: loaded.index,
            roots: Arc::clone(&roots),
        };
        // Files in memory never change, so the index is the only copy of them that is needed.
        let loader = if roots.paths.is_empty() {
            loader.with_files(MemoryFiles::default())
        } else {
            loader
        };
        Self {
            loader: Mutex::new(loader),
            current: Arc::new(ArcSwap::from_pointee(version)),
            roots,
            diagnostics: Mutex::new(loaded.diagnostics),
            debounce: Arc::default(),
            listeners: Listeners::default(),
            subscriptions: Mutex::default(),
            #[cfg(feature = "watch")]
            watcher: std::sync::OnceLock::new(),
        }
    }

    /// Returns how long to wait before reloading again, if a change was held back. A call waits
    /// only for rule files, and leaves other files to the watcher.
    pub(super) fn reload(&self, trigger: Trigger) -> Option<Duration> {
        if self.is_in_memory() {
            return None;
        }
        let mut wait = None;
        let mut loader = lock(&self.loader);
        let began = Instant::now();
        let loaded = loader.reload_if(|change| {
            let left = self.debounce.time_left(change, began, trigger);
            if !left.is_zero() && (change.is_rule_file || trigger != Trigger::Call) {
                wait = Some(left.min(wait.unwrap_or(MAX_WAIT)));
            }
            left.is_zero()
        });
        let wait = wait.filter(|_| loader.is_stale());
        self.publish(loaded, loader);
        wait
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.roots.paths.is_empty()
    }

    pub(super) fn replace(&self, files: MemoryFiles) -> Result<(), Error> {
        let loader = lock(&self.loader);
        let loaded = loader.with_files(files).load()?;
        self.publish(loaded, loader);
        Ok(())
    }

    fn publish(&self, loaded: Loaded, loader: MutexGuard<'_, Loader>) {
        let index = loaded.index;
        let has_changed = index.fingerprint() != self.current.load().index.fingerprint();
        if has_changed {
            tracing::info!(target: "skills_middleware::reload", skills = index.len(), "reloaded");
            let roots = Arc::clone(&self.roots);
            self.current.store(Arc::new(Version { index, roots }));
        }
        self.report_new(loaded.diagnostics);
        drop(loader);
        if has_changed {
            self.listeners.notify();
        }
    }

    fn report_new(&self, diagnostics: Vec<Diagnostic>) {
        let mut known = lock(&self.diagnostics);
        let old: HashSet<_> = known.iter().map(Diagnostic::summary).collect();
        // An application that hands over files gets their diagnostics from that call.
        let is_new = |found: &&Diagnostic| !self.is_in_memory() && !old.contains(&found.summary());
        for diagnostic in diagnostics.iter().filter(is_new) {
            let note = if diagnostic.is_error() { KEPT } else { "" };
            report(format!("{diagnostic}{note}"));
        }
        *known = diagnostics;
    }
}

/// Wakes the watcher, which then finds that the library is gone.
#[cfg(feature = "watch")]
impl Drop for Reloader {
    fn drop(&mut self) {
        if let Some(wake) = self.watcher.get() {
            let _ = wake.try_send(());
        }
    }
}

/// A developer who has set up no subscriber must still see why an edit has no effect.
fn report(diagnostic: String) {
    if tracing::event_enabled!(target: "skills_middleware::reload", Level::WARN) {
        tracing::warn!(target: "skills_middleware::reload", "{diagnostic}");
    } else {
        // `eprintln!` would panic, and end the watcher, if standard error were closed.
        let _ = writeln!(io::stderr(), "{diagnostic}\n");
    }
}

/// None of these locks guards an invariant that a panic could break.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
