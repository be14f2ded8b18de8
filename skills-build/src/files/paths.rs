//! Paths from a root, which are text joined by `/` on every system.

use std::path::Path;

/// The folder that holds `file`, with its closing `/`. Empty for the root.
pub(crate) fn folder_of(file: &str) -> &str {
    file.trim_end_matches(|c| c != '/')
}

/// The path from the root of a supporting file of the skill whose own file is `skill`.
pub(crate) fn beside(skill: &str, supporting: &str) -> String {
    [folder_of(skill), supporting].concat()
}

/// Whether `path` is `folder` or is inside it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path
            .strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Where `relative` leads from the folder of the file `from`, unless it leaves the root.
pub fn resolve(from: &str, relative: &str) -> Option<String> {
    let mut names = Vec::from_iter(from.split('/'));
    names.pop();
    for name in relative.split('/') {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

pub(crate) fn is_markdown(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("md")
}
