//! What a store must do.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

/// How long our stores keep an entry after its last write, unless told otherwise.
pub(super) const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Why a store could not read or write.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The bytes of an entry.
pub type Value = Arc<[u8]>;

/// The name of an entry. It is made of digests, and displays as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// A digest of the request's tenant and filters.
    pub(crate) scope: u128,
    pub(crate) digest: u128,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}{:032x}", self.scope, self.digest)
    }
}

/// A store that answers at once. Give it to [`Injector::journal`](crate::Injector::journal).
pub trait Journal: Send + Sync + 'static {
    /// The value of each key, in the same order.
    ///
    /// # Errors
    ///
    /// If the store cannot be read.
    fn read(&self, keys: &[Key]) -> Result<Vec<Option<Value>>, Error>;

    /// Stores each entry, replaces any earlier value, and starts its lifetime again.
    ///
    /// # Errors
    ///
    /// If the store cannot be written.
    fn write(&self, entries: Vec<(Key, Value)>) -> Result<(), Error>;
}

/// A store that must wait, such as one across a network. Give it to
/// [`Injector::async_journal`](crate::Injector::async_journal).
///
/// A request waits for these calls, so each needs a time limit.
#[async_trait]
pub trait AsyncJournal: Send + Sync + 'static {
    /// Like [`Journal::read`].
    async fn read(&self, keys: &[Key]) -> Result<Vec<Option<Value>>, Error>;

    /// Like [`Journal::write`].
    async fn write(&self, entries: Vec<(Key, Value)>) -> Result<(), Error>;
}

/// Either kind of journal, with failures turned into warnings.
#[derive(Clone)]
pub(crate) enum Store {
    Sync(Arc<dyn Journal>),
    Async(Arc<dyn AsyncJournal>),
}

impl Store {
    /// `None` if the store failed.
    pub(crate) async fn read(&self, keys: &[Key]) -> Option<Vec<Option<Value>>> {
        let values = match self {
            Self::Sync(journal) => journal.read(keys),
            Self::Async(journal) => journal.read(keys).await,
        };
        values.inspect_err(|error| warn("read", error)).ok()
    }

    pub(crate) async fn write(&self, entries: Vec<(Key, Value)>) {
        let written = match self {
            Self::Sync(journal) => journal.write(entries),
            Self::Async(journal) => journal.write(entries).await,
        };
        written.unwrap_or_else(|error| warn("write", &error));
    }
}

pub(super) fn warn(action: &str, error: &dyn fmt::Display) {
    tracing::warn!(
        target: "skills_middleware::journal",
        "cannot {action} the journal, so earlier turns may be routed again: {error}",
    );
}
