//! Follows edits to a library's directories.
//!
//! File events only say when to look; the loader's own record of the files says whether anything
//! changed. It is also asked at intervals, so a lost watch, a replaced root or a mount without
//! events delays a reload but never loses one.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, EventKind, ModifyKind};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use skills_build::{Error, IntoRoots, Loader};
use skills_core::Index;

use super::Skills;
use super::debounce::{Debounce, Trigger};
use super::reloader::{Reloader, lock};

/// A save is several events; this much silence means that it is over.
const QUIET: Duration = Duration::from_millis(20);
/// Continual edits must not put off a reload for ever.
const MAX_BURST: Duration = Duration::from_millis(500);
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Waiting this many times as long as a poll takes keeps polling to half a percent of a core.
const WAIT_PER_POLL: u32 = 200;

impl Skills {
    /// Like [`Self::load`], and follows edits until the last clone of the handle is dropped.
    ///
    /// The directory may be empty. An invalid edit is reported, to `tracing` or else to standard
    /// error, and that skill's last good version stays in use.
    ///
    /// # Errors
    ///
    /// If a root is missing or a skill is invalid at the start.
    pub fn watch(roots: impl IntoRoots) -> Result<Self, Error> {
        Self::watch_with(Loader::new(roots))
    }

    /// Like [`Self::watch`], with a loader's options.
    ///
    /// # Errors
    ///
    /// If the loader refuses the library at the start.
    pub fn watch_with(loader: Loader) -> Result<Self, Error> {
        Self::load_with(loader.allow_empty(true)).inspect(start)
    }
}

/// Watches with the embedded skills as the last good versions, so that this cannot fail.
pub(super) fn follow(embedded: Index, mut loader: Loader) -> Skills {
    loader.remember(&embedded);
    let skills = Skills::reloading(Reloader::new(loader.reload(), loader, Vec::new()));
    start(&skills);
    skills
}

fn start(skills: &Skills) {
    let Some(reloader) = skills
        .reloader()
        .filter(|reloader| !reloader.is_in_memory())
    else {
        return;
    };
    // One pending wake-up stands for any number of events.
    let (wake, woken) = mpsc::sync_channel(1);
    reloader.watcher.get_or_init(|| wake.clone());
    let watcher = Watcher {
        reloader: Arc::downgrade(reloader),
        wake,
        woken,
        events: None,
        inputs: Vec::new(),
    };
    let thread = thread::Builder::new().name("skills-watch".to_owned());
    if let Err(cause) = thread.spawn(|| watcher.run()) {
        tracing::error!(target: "skills_middleware::reload", %cause, "cannot follow edits");
    }
}

struct Watcher {
    reloader: Weak<Reloader>,
    wake: SyncSender<()>,
    woken: Receiver<()>,
    /// Absent when the system has no watches to spare.
    events: Option<RecommendedWatcher>,
    inputs: Vec<PathBuf>,
}

impl Watcher {
    fn run(mut self) {
        let mut expects_change = false;
        while let Some((wait, is_retry)) = self.poll(expects_change) {
            let has_event = self.woken.recv_timeout(wait) != Err(RecvTimeoutError::Timeout);
            if has_event {
                self.wait_for_quiet();
            }
            expects_change = has_event || is_retry;
        }
    }

    /// Reloads if need be. Returns how long to wait for events, and whether a change was held back
    /// until then; or nothing once the library is gone.
    fn poll(&mut self, expects_change: bool) -> Option<(Duration, bool)> {
        let reloader = self.reloader.upgrade()?;
        reloader.debounce.expire();
        let loader = lock(&reloader.loader);
        let started = Instant::now();
        let (is_stale, poll_time) = (loader.is_stale(), started.elapsed());
        drop(loader);
        let retry = is_stale
            .then(|| reloader.reload(Trigger::Watcher))
            .flatten();

        let inputs = lock(&reloader.loader).inputs();
        let missed_an_event = is_stale && !expects_change;
        if inputs != self.inputs || missed_an_event {
            self.inputs = inputs;
            self.subscribe(Arc::clone(&reloader.debounce));
        }
        let interval = MIN_POLL_INTERVAL.max(poll_time * WAIT_PER_POLL);
        Some((retry.unwrap_or(interval), retry.is_some()))
    }

    fn wait_for_quiet(&self) {
        let deadline = Instant::now() + MAX_BURST;
        while Instant::now() < deadline && self.woken.recv_timeout(QUIET).is_ok() {}
    }

    fn subscribe(&mut self, debounce: Arc<Debounce>) {
        // The old watches go first, since the system may have room for only one set.
        self.events = None;
        let wake = self.wake.clone();
        let handler = move |event: notify::Result<Event>| {
            event
                .into_iter()
                .for_each(|event| record(&debounce, &event));
            let _ = wake.try_send(());
        };
        // Events for reading are left out, so that our own reads do not wake us.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let subscribed = RecommendedWatcher::new(handler, config).and_then(|events| {
            let events = self.events.insert(events);
            let watch = |input: &PathBuf| events.watch(input, RecursiveMode::Recursive);
            self.inputs.iter().map(watch).fold(Ok(()), Result::and)
        });
        if let Err(cause) = subscribed {
            tracing::debug!(target: "skills_middleware::reload", %cause, "polling for edits");
        }
        // An edit may have come while no watch was in place.
        let _ = self.wake.try_send(());
    }
}

/// Notes which files are being written. Only Linux reports that a file was closed.
fn record(debounce: &Debounce, event: &Event) {
    let is_open = match event.kind {
        EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => true,
        EventKind::Access(AccessKind::Close(_)) | EventKind::Modify(ModifyKind::Name(_)) => false,
        _ => return,
    };
    // The loader knows a file by its real path.
    for path in event.paths.iter().flat_map(|path| path.canonicalize()) {
        debounce.record(path, is_open);
    }
}
