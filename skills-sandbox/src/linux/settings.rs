//! The small files and folders of `/etc`. They are copied into a namespace, since each mount delays
//! the start.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::installed;

const MAX_FILES: usize = 4;
const MAX_FILE_BYTES: u64 = 256 << 10;
/// A larger folder has too many entries to be worth listing.
const MAX_FOLDER_BYTES: u64 = 4096;

#[derive(Default)]
pub(super) struct Settings {
    /// Open files, each with the path of its copy.
    pub(super) copied: Vec<(PathBuf, File)>,
    /// Links, and whatever is too large to copy.
    pub(super) mounted: Vec<PathBuf>,
}

impl Settings {
    pub(super) fn open() -> Self {
        let mut settings = Self::default();
        for path in installed::settings() {
            match open_small(&path) {
                Some(files) => settings.copied.extend(files),
                None => settings.mounted.push(path),
            }
        }
        settings
    }
}

fn open_small(path: &Path) -> Option<Vec<(PathBuf, File)>> {
    if path.canonicalize().ok()? != path {
        return None;
    }
    let (mut pending, mut files) = (vec![path.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        let metadata = path.symlink_metadata().ok()?;
        if metadata.is_dir() && metadata.len() <= MAX_FOLDER_BYTES {
            let entries = path.read_dir().ok()?.flatten().take(MAX_FILES + 1);
            pending.extend(entries.map(|entry| entry.path()));
        } else if metadata.is_file() && metadata.len() <= MAX_FILE_BYTES {
            let file = File::open(&path).ok()?;
            files.push((path, file));
        } else {
            return None;
        }
        if pending.len() + files.len() > MAX_FILES {
            return None;
        }
    }
    Some(files)
}
