//! The database on disk.
//!
//! A key is the two digests. A value is the time of expiry, in milliseconds since 1970, and then
//! the entry's bytes. Numbers are big-endian.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use fjall::compaction::filter::{
    CompactionFilter, CompactionFilterResult, Context, Factory, ItemAccessor, Verdict,
};
use fjall::{Keyspace, KeyspaceCreateOptions, LsmError, Slice};

use crate::journal::store::{Key, Value, warn};

/// The database's own folder. The number is the version of the format.
const FOLDER: &str = "entries-1";

const CACHE_BYTES: u64 = 8 << 20;
const WRITE_BUFFER_BYTES: u64 = 8 << 20;
const OPEN_FILES: usize = 24;

pub(super) struct Database {
    pub(super) opened: Instant,
    entries: Keyspace,
    database: fjall::Database,
}

impl Database {
    /// Opens the database in `parent`, or a new one in place of a damaged one.
    pub(super) fn open(parent: &Path) -> io::Result<Self> {
        let folder = parent.join(FOLDER);
        let mut builder = DirBuilder::new();
        // Other users of the machine must not read the skills, or choose what a model is sent.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;

        match Self::open_or_create(&folder).map_err(io_error) {
            Err(error) if is_damage(&error) => {
                let aside = folder.with_added_extension("damaged");
                // It exists only after earlier damage.
                let _ = fs::remove_dir_all(&aside);
                fs::rename(&folder, &aside)?;
                warn("open", &format!("{error}; it is now {}", aside.display()));
                builder.create(&folder)?;
                Self::open_or_create(&folder).map_err(io_error)
            }
            result => result,
        }
    }

    fn open_or_create(folder: &Path) -> fjall::Result<Self> {
        let database = fjall::Database::builder(folder)
            // With more, one of them spins while another merges files.
            .worker_threads(1)
            .cache_size(CACHE_BYTES)
            .max_cached_files(Some(OPEN_FILES))
            .with_compaction_filter_factories(Arc::new(|_| Some(Arc::new(RemoveExpired))))
            .open()?;
        let options = || KeyspaceCreateOptions::default().max_memtable_size(WRITE_BUFFER_BYTES);
        Ok(Self {
            opened: Instant::now(),
            entries: database.keyspace("entries", options)?,
            database,
        })
    }

    pub(super) fn read(&self, key: &Key) -> io::Result<Option<Value>> {
        let stored = self.entries.get(key_bytes(key)).map_err(io_error)?;
        Ok(stored.and_then(|stored| unexpired(&stored).map(Value::from)))
    }

    /// Returns once the operating system has all the entries. After a failure, every write fails.
    pub(super) fn write(&self, entries: &[(Key, Value)], lifetime: Duration) -> io::Result<()> {
        let expiry = time_in(lifetime).to_be_bytes();
        let mut batch = self.database.batch();
        for (key, value) in entries {
            batch.insert(&self.entries, key_bytes(key), [&expiry, &**value].concat());
        }
        batch.commit().map_err(io_error)
    }
}

/// Leaves expired entries out when the database merges its files.
struct RemoveExpired;

impl Factory for RemoveExpired {
    fn name(&self) -> &str {
        "expiry"
    }

    fn make_filter(&self, _: &Context) -> Box<dyn CompactionFilter> {
        Box::new(Self)
    }
}

impl CompactionFilter for RemoveExpired {
    fn filter_item(&mut self, item: ItemAccessor<'_>, _: &Context) -> CompactionFilterResult {
        Ok(match unexpired(&item.value()?) {
            Some(_) => Verdict::Keep,
            None => Verdict::Remove,
        })
    }
}

/// Most keys have the same scope. With it last, their first bytes decide a comparison.
fn key_bytes(key: &Key) -> Slice {
    [key.digest, key.scope]
        .map(u128::to_be_bytes)
        .as_flattened()
        .into()
}

/// The entry in a stored value, unless it has expired.
fn unexpired(stored: &[u8]) -> Option<&[u8]> {
    let (expiry, entry) = stored.split_first_chunk()?;
    (u64::from_be_bytes(*expiry) > time_in(Duration::ZERO)).then_some(entry)
}

/// The time after `delay`, in milliseconds since 1970.
fn time_in(delay: Duration) -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    u64::try_from(now.saturating_add(delay).as_millis()).unwrap_or(u64::MAX)
}

fn io_error(error: fjall::Error) -> io::Error {
    match error {
        fjall::Error::Io(error) | fjall::Error::Storage(LsmError::Io(error)) => error,
        fjall::Error::Locked => io::Error::other("another process has locked it"),
        fjall::Error::Poisoned => io::Error::other("an earlier write failed"),
        error => io::Error::new(ErrorKind::InvalidData, format!("it is damaged ({error:?})")),
    }
}

/// A file of the database has the wrong bytes, is missing, or is left from a creation that was cut short.
fn is_damage(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidData, NotFound, UnexpectedEof};
    [InvalidData, UnexpectedEof, NotFound, AlreadyExists].contains(&error.kind())
}
