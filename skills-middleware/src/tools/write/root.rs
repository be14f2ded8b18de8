//! A skills directory, held for writing. No path or link given to it can leave it.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, DirEntry, OpenOptions};
use skills_build::replace_in;
use skills_sandbox::Deadline;

use crate::tools::{ErrorKind, ToolError};

/// Hidden, so never loaded. Writers hold a lock, so they can share one name, and the next write in
/// a folder removes what a killed writer left there.
const STAGING_FILE: &str = ".skill-write.tmp";
/// As for any new file, the umask then narrows this.
const NEW_FILE_MODE: u32 = 0o666;
const LOCK_RETRY: Duration = Duration::from_millis(2);

/// Keeps out other writers, in this process and in others, until it is dropped.
pub(super) struct LockedRoot {
    dir: Dir,
    _lock: File,
}

impl LockedRoot {
    pub(super) fn acquire(root: &Path, deadline: &Deadline) -> Result<Self, ToolError> {
        if root.is_file() {
            return Err(in_archive());
        }
        let lock = lock_file(root)?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => ToolError::if_past(deadline)?,
            }
            thread::sleep(LOCK_RETRY);
        }
        let dir = Dir::open_ambient_dir(root, ambient_authority())?;
        Ok(Self { dir, _lock: lock })
    }

    /// Refuses a path with a link anywhere in it: the file behind belongs to someone else.
    pub(super) fn refuse_links(&self, path: &str) -> Result<(), ToolError> {
        let is_link = |part| {
            self.dir
                .symlink_metadata(part)
                .is_ok_and(|m| m.is_symlink())
        };
        if Path::new(path).ancestors().any(is_link) {
            let message = format!("`{path}` is behind a link, and writes do not follow links");
            return Err(ToolError::new(ErrorKind::InvalidPath, message));
        }
        Ok(())
    }

    pub(super) fn read(&self, path: &str) -> Result<Vec<u8>, ToolError> {
        self.dir.read(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => in_archive(),
            _ => error.into(),
        })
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

    /// Writes a hidden file, then renames it to `path` if `commit` agrees. The owner and mode of an
    /// earlier file are kept. Returns the folders that this made, deepest first.
    pub(super) fn replace<'a>(
        &self,
        path: &'a str,
        bytes: &[u8],
        commit: impl FnOnce() -> Result<(), ToolError>,
    ) -> Result<Vec<&'a Path>, ToolError> {
        let old = self.dir.metadata(path);
        if old.is_ok_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("the skill's file is read-only").into());
        }
        let is_missing = |folder: &&Path| !self.dir.is_dir(Path::new(".").join(folder));
        let mut folders = Path::new(path).ancestors().skip(1);
        let missing: Vec<_> = folders.clone().take_while(is_missing).collect();
        let staged = folders
            .nth(missing.len())
            .unwrap_or(Path::new(""))
            .join(STAGING_FILE);

        replace_in(&self.dir, path.as_ref(), &staged, NEW_FILE_MODE, |file| {
            file.write_all(bytes)?;
            file.sync_all()?;
            commit()?;
            for folder in missing.iter().rev() {
                self.dir.create_dir(folder)?;
            }
            Ok::<_, ToolError>(())
        })?;
        Ok(missing)
    }

    /// Removes a new file, and the folders that were made for it.
    pub(super) fn remove(&self, path: &str, folders: &[&Path]) -> io::Result<()> {
        self.dir.remove_file(path)?;
        folders.iter().try_for_each(|f| self.dir.remove_dir(f))
    }
}

fn in_archive() -> ToolError {
    let message = "skills in an archive cannot be changed or added to; ask the user to unpack it";
    ToolError::new(ErrorKind::InvalidPath, message)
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
