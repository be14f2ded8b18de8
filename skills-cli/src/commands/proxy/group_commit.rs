//! Writes the journal entries of requests that arrive together in one call.

use std::mem;
use std::sync::{Arc, Mutex, PoisonError};

use skills_middleware::async_trait;
use skills_middleware::journal::{AsyncJournal, Error, FileJournal, Journal, Key, Value};
use tokio::runtime::Handle;

use super::workers::{is_heavy_thread, run_on};

/// Each request waits for the call that writes its entries.
pub(super) struct GroupCommit {
    queue: Arc<Queue>,
    /// Heavy threads have a low priority, so their writes run on this light thread. Otherwise a small
    /// request could wait for one of them to release the journal's lock.
    light: Handle,
}

struct Queue {
    journal: FileJournal,
    pending: Mutex<Vec<(Key, Value)>>,
    writing: tokio::sync::Mutex<()>,
}

impl GroupCommit {
    /// Must be called on a light thread.
    pub(super) fn new(journal: FileJournal) -> Self {
        Self {
            queue: Arc::new(Queue {
                journal,
                pending: Mutex::default(),
                writing: tokio::sync::Mutex::default(),
            }),
            light: Handle::current(),
        }
    }
}

#[async_trait]
impl AsyncJournal for GroupCommit {
    async fn read(&self, keys: &[Key]) -> Result<Vec<Option<Value>>, Error> {
        self.queue.journal.read(keys)
    }

    async fn write(&self, entries: Vec<(Key, Value)>) -> Result<(), Error> {
        let write = Arc::clone(&self.queue).write(entries);
        run_on(is_heavy_thread().then_some(&self.light), write).await
    }
}

impl Queue {
    async fn write(self: Arc<Self>, entries: Vec<(Key, Value)>) -> Result<(), Error> {
        let pending = || self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        pending().extend(entries);
        // The thread's other requests add theirs.
        tokio::task::yield_now().await;
        let _writing = self.writing.lock().await;
        let entries = mem::take(&mut *pending());
        self.journal.write(entries)
    }
}
