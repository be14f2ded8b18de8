//! A skills directory, held for writing. No path or link given to it can leave it.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, DirEntry, OpenOptions};

use crate::tools::deadline::Deadline;
use crate::tools::output::Failure;

/// Hidden, so never loaded. One name does for all writers, since they take turns, and so the next
/// write in a folder clears what a killed one left there.
const STAGING_FILE: &str = ".skill-write.tmp";
const LOCK_RETRY: Duration = Duration::from_millis(2);

/// Keeps out other writers, in this process and in others, until it is dropped.
pub(super) struct LockedRoot {
    dir: Dir,
    _lock: File,
}

impl LockedRoot {
    pub(super) fn acquire(root: &Path, deadline: Deadline) -> Result<Self, Failure> {
        let lock = lock_file(root)?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(_) if deadline.has_passed() => return Err(Failure::timeout()),
                Err(TryLockError::WouldBlock) => thread::sleep(LOCK_RETRY),
            }
        }
        let dir = Dir::open_ambient_dir(root, ambient_authority())?;
        Ok(Self { dir, _lock: lock })
    }

    /// Refuses a path with a link anywhere in it: the file behind belongs to someone else.
    pub(super) fn refuse_links(&self, path: &str) -> Result<(), Failure> {
        let is_link = |part| {
            self.dir
                .symlink_metadata(part)
                .is_ok_and(|m| m.is_symlink())
        };
        if Path::new(path).ancestors().any(is_link) {
            let message = format!("`{path}` is behind a link, and writes do not follow links");
            return Err(Failure::new("invalid_path", message));
        }
        Ok(())
    }

    pub(super) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.dir.read(path)
    }

    pub(super) fn exists(&self, path: &str) -> bool {
        self.dir.symlink_metadata(path).is_ok()
    }

    pub(super) fn holds_anything(&self, folder: &Path) -> bool {
        self.entries(folder).next().is_some()
    }

    /// Whether `folder` has a `SKILL.md`, valid or not.
    pub(super) fn is_skill(&self, folder: &Path) -> bool {
        self.entries(folder).any(|entry| {
            entry.file_name().eq_ignore_ascii_case("skill.md")
                && !entry.file_type().is_ok_and(|kind| kind.is_dir())
        })
    }

    /// None if there is no such folder. The empty path is the root.
    fn entries(&self, folder: &Path) -> impl Iterator<Item = DirEntry> {
        let entries = self.dir.read_dir(Path::new(".").join(folder));
        entries.into_iter().flatten().flatten()
    }

    /// Puts `bytes` on the disk near `path`, with the mode of the file that is there now.
    pub(super) fn stage<'a>(&'a self, path: &'a str, bytes: &[u8]) -> io::Result<Staged<'a>> {
        let permissions = self.dir.metadata(path).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(|mode| mode.readonly()) {
            return Err(io::Error::other("the skill's file is read-only"));
        }
        let path = Path::new(path);
        let mut folders = path.ancestors().skip(1);
        let nearest = folders.find(|folder| self.dir.is_dir(folder));
        let staged = Staged {
            dir: &self.dir,
            temporary: nearest.unwrap_or(Path::new("")).join(STAGING_FILE),
            path,
        };
        staged.clear();
        let mut file = self.dir.open_with(
            &staged.temporary,
            OpenOptions::new().write(true).create_new(true),
        )?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(staged)
    }

    /// Takes back a new file, and the folders that were made for it.
    pub(super) fn remove(&self, path: &str, folders: &[&Path]) -> io::Result<()> {
        self.dir.remove_file(path)?;
        folders.iter().try_for_each(|f| self.dir.remove_dir(f))
    }
}

/// A complete file that no loader sees yet. Dropping it leaves no trace.
pub(super) struct Staged<'a> {
    dir: &'a Dir,
    temporary: PathBuf,
    path: &'a Path,
}

impl<'a> Staged<'a> {
    /// Moves the file into place. Returns the folders that this made, deepest first.
    pub(super) fn publish(self) -> io::Result<Vec<&'a Path>> {
        let folders = self.path.ancestors().skip(1);
        let missing: Vec<_> = folders
            .take_while(|&folder| Some(folder) != self.temporary.parent())
            .collect();
        if let Some(deepest) = missing.first() {
            self.dir.create_dir_all(deepest)?;
        }
        self.dir.rename(&self.temporary, self.dir, self.path)?;
        Ok(missing)
    }

    fn clear(&self) {
        // There is usually nothing to remove.
        let _ = self.dir.remove_file(&self.temporary);
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Unix can lock the directory itself, which leaves no file among the user's skills.
fn lock_file(root: &Path) -> io::Result<File> {
    if cfg!(unix) {
        return File::open(root);
    }
    let dir = Dir::open_ambient_dir(root, ambient_authority())?;
    let file = dir.open_with(".skills.lock", OpenOptions::new().write(true).create(true))?;
    Ok(file.into_std())
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new("write_failed", format!("cannot write the skill: {error}"))
    }
}
