//! Turns the names and paths that a model gives into skills and files.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use skills_core::{Format, Skill};
use skills_syntax::text::file_name;

use super::arguments::check_length;
use super::error::{ErrorKind, ToolError};
use crate::{Snapshot, placeholders};

/// Longer than any name or path that a file system stores.
const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1024;

/// The characters of a path that an address must escape.
pub(crate) const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

pub(super) const MAX_SUGGESTIONS: usize = 5;

/// The skills that the model may be told about.
pub(crate) fn listed(skills: &Snapshot) -> impl Iterator<Item = Skill<'_>> {
    skills.iter().filter(|skill| !skill.hidden_from_model())
}

pub(super) fn skill<'a>(skills: &'a Snapshot, name: &str) -> Result<Skill<'a>, ToolError> {
    check_length("skill", name, MAX_NAME)?;
    let name = name.strip_prefix('$').unwrap_or(name);
    skills.get(name).ok_or_else(|| {
        let message = format!("there is no skill `{name}`; `list_skills` can search for one");
        let known: Vec<_> = listed(skills).map(|skill| skill.name()).collect();
        ToolError::new(ErrorKind::SkillNotFound, message).suggesting(suggestions(name, &known))
    })
}

/// The name that `wanted` is a misspelling of, then those that contain it.
pub(super) fn suggestions<'a>(wanted: &str, known: &[&'a str]) -> Vec<&'a str> {
    let closest = skills_syntax::closest(wanted, known);
    let wanted = wanted.to_lowercase().replace(' ', "-");
    let contains = |name: &&str| Some(*name) != closest && name.to_lowercase().contains(&wanted);
    let names = closest
        .into_iter()
        .chain(known.iter().copied().filter(contains));
    names.take(MAX_SUGGESTIONS).collect()
}

/// The parts of a path that stays inside its folder on every system.
pub(super) fn relative_path<'a>(argument: &str, path: &'a str) -> Result<Vec<&'a str>, ToolError> {
    check_length(argument, path, MAX_PATH)?;
    let parts: Vec<_> = path
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let windows_style = path.contains('\\') || parts.first().is_some_and(|p| p.contains(':'));
    let leaves = path.starts_with(['/', '~']) || parts.contains(&"..");
    if windows_style || leaves || path.contains(char::is_control) {
        let message = format!(
            "{path:?} is not allowed: give a relative path with `/` between its parts and no `..`"
        );
        return Err(ToolError::new(ErrorKind::InvalidPath, message));
    }
    Ok(parts)
}

/// The name of the skill's own file in its folder.
pub(super) fn own_file(skill: Skill<'_>) -> &str {
    file_name(skill.path())
}

/// The skill's own file, then its supporting files.
pub(super) fn files(skill: Skill<'_>) -> impl Iterator<Item = (&str, &[u8])> {
    std::iter::once((own_file(skill), skill.source().as_bytes())).chain(skill.files())
}

/// The files outside a skill that it names, by their paths from its folder, such as `../_shared/a.md`.
pub(super) fn shared_files(skill: Skill<'_>) -> impl Iterator<Item = (String, &[u8])> {
    let own = Path::new(skill.path());
    skill.shared_files().filter_map(move |(path, bytes)| {
        let mut folders = own.ancestors().skip(1).enumerate();
        folders.find_map(|(levels, folder)| {
            let below = Path::new(path).strip_prefix(folder).ok()?.to_str()?;
            Some(("../".repeat(levels) + below, bytes))
        })
    })
}

/// The files of the listed skills that lie inside `outer`, by their paths from its folder.
pub(crate) fn nested_files<'a>(
    skills: &'a Snapshot,
    outer: Skill<'a>,
) -> impl Iterator<Item = (String, &'a [u8])> {
    let folder_of = |skill: Skill<'a>| skill.path().trim_end_matches(|c| c != '/');
    let folder = folder_of(outer);
    let is_inside = move |inner: &Skill<'a>| {
        inner.path().starts_with(folder) && inner.root() == outer.root() && inner.id() != outer.id()
    };
    let inner = listed(skills)
        .take_while(move |_| outer.format() == Format::Folder)
        .filter(is_inside);
    inner.flat_map(move |inner| {
        let below = &folder_of(inner)[folder.len()..];
        files(inner).map(move |(path, bytes)| (format!("{below}{path}"), bytes))
    })
}

/// A supporting file of `skill`, or a file of a listed skill inside it.
pub(crate) fn file<'a>(skills: &'a Snapshot, skill: Skill<'a>, path: &str) -> Option<&'a [u8]> {
    let nested =
        || nested_files(skills, skill).find_map(|(it, bytes)| (it == path).then_some(bytes));
    skill.file(path).or_else(nested)
}

/// The instructions as a model gets them, with their placeholders filled in.
pub(crate) fn instructions(skills: &Snapshot, skill: Skill<'_>, arguments: Option<&str>) -> String {
    // Instructions seldom quote the folder. `run_command` finds the skill's files from `.` too.
    let is_one_word =
        |path: &String| !path.contains(|c: char| c.is_whitespace() || "'\"$&();\\".contains(c));
    let folder = skills
        .folder(skill)
        .map(|path| path.display().to_string())
        .filter(is_one_word);
    let text = placeholders::fill_folder(skill.instructions(), folder.as_deref().unwrap_or("."));
    placeholders::fill_arguments(&text, arguments).into_owned()
}
