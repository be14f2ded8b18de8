//! Reads the files of `{query, should_trigger}` that public skills ship, each about one skill.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use skills_build::Case;
use skills_middleware::{Format, Snapshot};

#[derive(Deserialize)]
struct Entry {
    query: String,
    should_trigger: bool,
}

/// `None` for a file of another form. The entries are in one list, or one a line.
pub(super) fn read(
    path: &Path,
    skill: Option<&str>,
    skills: &Snapshot,
) -> Result<Option<Vec<Case>>> {
    // Whatever cannot be read here is reported when the file is read as cases.
    let text = fs::read_to_string(path).unwrap_or_default();
    let entries = match values_with_lines(text.trim_start_matches('\u{feff}')) {
        Err(cause) if text.contains("\"should_trigger\"") => {
            bail!("{} is not valid JSON: {cause}", path.display())
        }
        entries => entries.unwrap_or_default(),
    };
    if entries
        .iter()
        .all(|(it, _)| it.get("should_trigger").is_none())
    {
        return Ok(None);
    }
    let name = subject(path, skill, skills)?;
    let case = |(value, line)| {
        let Entry {
            query,
            should_trigger,
        } = serde_json::from_value(value).with_context(|| {
            format!(
                "the entry on line {line} of {} is not valid",
                path.display()
            )
        })?;
        let mut case = Case {
            query,
            line,
            ..Case::default()
        };
        match should_trigger {
            true => case.expect.push(name.clone()),
            false => case.forbid.push(name.clone()),
        }
        Ok(case)
    };
    entries
        .into_iter()
        .map(case)
        .collect::<Result<_>>()
        .map(Some)
}

/// The items of a JSON list, or else the values of JSON Lines, each with the line that it starts on.
fn values_with_lines(text: &str) -> serde_json::Result<Vec<(Value, usize)>> {
    let in_lines = |_| Deserializer::from_str(text).into_iter().collect();
    let values: Vec<&RawValue> = serde_json::from_str(text).or_else(in_lines)?;
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let with_line = |json: &RawValue| {
        // A raw value is a slice of `text`.
        let start = json.get().as_ptr().addr() - text.as_ptr().addr();
        let line = 1 + line_ends.partition_point(|&end| end < start);
        Ok((json.get().parse()?, line))
    };
    values.into_iter().map(with_line).collect()
}

/// The skill that was named. Otherwise the innermost skill whose folder holds the file, and
/// failing that, a skill named like one of the folders in the file's path.
fn subject(path: &Path, skill: Option<&str>, skills: &Snapshot) -> Result<String> {
    if let Some(name) = skill {
        let found = skills
            .get(name)
            .with_context(|| format!("no skill is named {name:?}"))?;
        return Ok(found.name().to_owned());
    }
    let (path, real_path) = (std::path::absolute(path)?, path.canonicalize()?);
    let in_folders = skills
        .iter()
        .filter(|skill| skill.format() == Format::Folder);
    let holders = in_folders.filter_map(|skill| {
        let file = Path::new(&skills.location(skill)).canonicalize().ok()?;
        let folder = file.parent()?.to_owned();
        real_path.starts_with(&folder).then_some((folder, skill))
    });
    let holder = holders.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, skill)| skill);
    let mut folders = path
        .ancestors()
        .skip(1)
        .filter_map(|it| it.file_name()?.to_str());
    let found = (holder.or_else(|| folders.find_map(|folder| skills.get(folder))))
        .context("this file does not say which skill it is about; name it with --skill")?;
    Ok(found.name().to_owned())
}
