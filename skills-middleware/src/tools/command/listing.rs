//! What is in the folders that a command can write. Two listings show what it changed.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs::{FileType, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The most entries that are read below one folder, so that a large one delays no command for long.
const MAX_ENTRIES: usize = 10_000;

/// Enough of an entry's metadata to tell that it has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    pub(super) kind: FileType,
    pub(super) size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub(super) fn new(metadata: &Metadata) -> Self {
        let kind = metadata.file_type();
        let file = Some(metadata).filter(|_| !kind.is_dir());
        Self {
            kind,
            size: file.map_or(0, Metadata::len),
            modified: file.and_then(|it| it.modified().ok()),
        }
    }

    pub(super) fn of(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().as_ref().map(Self::new)
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) entries: BTreeMap<PathBuf, Stamp>,
    /// Folders whose contents are not, or not all, in `entries`.
    pub(super) unread: HashSet<PathBuf>,
    /// The names that were ignored in each folder.
    ignored: HashMap<PathBuf, Vec<OsString>>,
    /// Whether some are unread only because there were too many entries.
    pub(super) is_cut: bool,
}

impl Listing {
    /// Adds what is below `root`, nearest first. Follows no link, and enters no hidden folder or
    /// folder of packages. `is_ignored` is given a folder and a name in it.
    pub(super) fn add(&mut self, root: &Path, is_ignored: impl Fn(&Path, &OsStr) -> bool) {
        let limit = self.entries.len() + MAX_ENTRIES;
        let mut pending = VecDeque::from([root.to_owned()]);
        while let Some(folder) = pending.pop_front() {
            let mut ignored = Vec::new();
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                if self.entries.len() >= limit {
                    self.is_cut = true;
                    self.unread
                        .extend(pending.drain(..).chain([folder.clone()]));
                    break;
                }
                let name = entry.file_name();
                if is_ignored(&folder, &name) {
                    ignored.push(name);
                    continue;
                }
                let Ok(metadata) = entry.metadata() else {
                    continue;
                };
                let (path, name) = (entry.path(), name.to_string_lossy());
                if metadata.is_dir() && (name.starts_with('.') || name == "node_modules") {
                    self.unread.insert(path.clone());
                } else if metadata.is_dir() {
                    pending.push_back(path.clone());
                }
                self.entries.insert(path, Stamp::new(&metadata));
            }
            self.ignored.insert(folder, ignored);
        }
    }

    /// Whether `path` certainly did not exist when this listing was made.
    pub(super) fn lacks(&self, path: &Path) -> bool {
        let is_ignored = |path: &Path| {
            let names = path.parent().and_then(|folder| self.ignored.get(folder));
            names.is_some_and(|names| names.iter().any(|it| Some(&**it) == path.file_name()))
        };
        let is_unknown = |path: &Path| self.unread.contains(path) || is_ignored(path);
        !self.entries.contains_key(path) && !path.ancestors().any(is_unknown)
    }

    /// The entries that are new or different since `before`.
    pub(super) fn changed_since<'a>(
        &'a self,
        before: &'a Self,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a Stamp)> {
        self.entries
            .iter()
            .filter(|(path, stamp)| match before.entries.get(*path) {
                Some(old) => old != *stamp,
                None => before.lacks(path),
            })
    }

    pub(super) fn sockets(&self) -> Vec<PathBuf> {
        let is_special = |kind: FileType| !(kind.is_file() || kind.is_dir() || kind.is_symlink());
        let special = self
            .entries
            .iter()
            .filter(|(_, stamp)| is_special(stamp.kind));
        special.map(|(path, _)| path.clone()).collect()
    }
}
