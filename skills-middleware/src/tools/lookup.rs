//! Turns the names and paths that a model gives into skills and files.

use skills_core::Skill;

use super::deadline::Deadline;
use super::output::Failure;
use crate::Snapshot;

/// Longer than any name or path that a file system stores.
pub(super) const MAX_NAME: usize = 255;
pub(super) const MAX_PATH: usize = 1024;

const MAX_SUGGESTIONS: usize = 5;
/// The share of a name's characters that must be right for it to count as a slip.
const MIN_SIMILARITY: f64 = 0.6;

/// The skills that the model may be told about.
pub(crate) fn listed(skills: &Snapshot) -> impl Iterator<Item = Skill<'_>> {
    skills.iter().filter(|skill| !skill.hidden_from_model())
}

pub(super) fn skill<'a>(
    skills: &'a Snapshot,
    name: &str,
    deadline: Deadline,
) -> Result<Skill<'a>, Failure> {
    let name = name.strip_prefix('$').unwrap_or(name);
    skills.get(name).ok_or_else(|| {
        let message = format!("there is no skill `{name}`; `list_skills` can search for one");
        Failure::new("skill_not_found", message).suggesting(nearest(
            name,
            listed(skills).map(|skill| skill.name()),
            deadline,
        ))
    })
}

/// The candidates that contain `wanted` or are spelled nearly like it, nearest first.
pub(super) fn nearest<'a>(
    wanted: &str,
    candidates: impl Iterator<Item = &'a str>,
    deadline: Deadline,
) -> Vec<&'a str> {
    let wanted = wanted.to_lowercase().replace(' ', "-");
    let mut near: Vec<_> = deadline
        .cut(candidates)
        // Far too short to be similar, and the comparison costs the product of the lengths.
        .filter(|candidate| candidate.len() * 2 >= wanted.len())
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let similarity = strsim::normalized_damerau_levenshtein(&wanted, &lower);
            (similarity >= MIN_SIMILARITY || lower.contains(&wanted))
                .then_some((similarity, candidate))
        })
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.truncate(MAX_SUGGESTIONS);
    near.into_iter().map(|(_, candidate)| candidate).collect()
}

/// The parts of a path that stays inside its folder on every system.
pub(super) fn relative_path(path: &str) -> Result<Vec<&str>, Failure> {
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
        return Err(Failure::new("invalid_path", message));
    }
    Ok(parts)
}

/// The name of the skill's own file in its folder.
pub(super) fn own_file(skill: Skill<'_>) -> &str {
    skill.path().rsplit('/').next().unwrap_or_default()
}
