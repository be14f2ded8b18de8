//! Globs with the meaning that they have in a `.gitignore`.

use crate::text::{file_name, folders_above};

/// Matches a name at any depth, or, if it holds a `/`, a path from where it was written.
#[derive(Clone, Debug)]
pub struct Pattern {
    glob: String,
    is_anchored: bool,
    folders_only: bool,
}

impl Pattern {
    /// Compiles a glob.
    pub fn new(written: &str) -> Self {
        let trimmed = written.trim_end_matches('/');
        let glob = trimmed.trim_start_matches("./").trim_start_matches('/');
        Self {
            glob: glob.to_owned(),
            is_anchored: trimmed.contains('/'),
            folders_only: trimmed.len() < written.len(),
        }
    }

    /// Whether it matches `path` itself, which is joined by `/`.
    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        (is_folder || !self.folders_only) && fast_glob::glob_match(&self.glob, self.subject(path))
    }

    /// Whether it matches the file `path` or one of the folders that hold it.
    pub fn covers(&self, path: &str) -> bool {
        self.matches(path, false) || folders_above(path).any(|folder| self.matches(folder, true))
    }

    fn subject<'a>(&self, path: &'a str) -> &'a str {
        if self.is_anchored {
            path
        } else {
            file_name(path)
        }
    }

    /// The components of the glob that match the last name of `path` and are not just `*` or `**`.
    pub fn explicit_components<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        folders_above(&self.glob)
            .chain([&*self.glob])
            .filter(|start| !file_name(start).trim_matches('*').is_empty())
            .filter(move |start| fast_glob::glob_match(start, self.subject(path)))
            .map(file_name)
    }
}
