//! The check that a file reads back as it was meant.

use serde_json::{Map, Value as Json};
use skills_core::{Definition, Format};

use super::body::examples_in;
use super::{Fields, Rejection};

/// Checks that `new` is `old` with `fields` applied, and differs in nothing else.
pub(super) fn reads_back(
    fields: &Fields,
    old: &Definition,
    new: &Definition,
) -> Result<(), Rejection> {
    fn is<T: PartialEq>(asked: &Option<T>, old: &T, new: &T) -> bool {
        asked.as_ref().unwrap_or(old) == new
    }
    let is_folder = old.format == Format::Folder;
    let asked = fields.instructions.as_deref().unwrap_or(&old.instructions);
    let instructions = new.instructions == asked;
    let (instructions, examples) = match &fields.add_examples {
        None => (instructions, old.examples == new.examples),
        // In this format the examples are part of the instructions.
        Some(added) if is_folder => (
            is_one_insertion(asked, &new.instructions),
            examples_in(&new.instructions).ends_with(added),
        ),
        Some(added) => (
            instructions,
            new.examples.starts_with(&*old.examples) && new.examples.ends_with(added),
        ),
    };
    let description = (is_folder && fields.description.is_none())
        || is(&fields.description, &old.description, &new.description);
    let checks = [
        ("name", old.name == new.name),
        ("title", is(&fields.title, &old.title, &new.title)),
        ("description", description),
        (
            "triggers",
            is(&fields.triggers, &old.triggers, &new.triggers),
        ),
        ("instructions", instructions),
        ("examples", examples),
        ("version", is(&fields.version, &old.version, &new.version)),
        (
            "tags",
            old.tags.iter().chain(&fields.add_tags).eq(&new.tags),
        ),
        ("frontmatter", other_keys(old) == other_keys(new)),
    ];
    let Some((field, _)) = checks.into_iter().find(|(_, holds)| !holds) else {
        return Ok(());
    };
    let advice = match old.format {
        Format::Folder => FOLDER_ADVICE,
        Format::Sections => SECTIONS_ADVICE,
    };
    let reason = format!("`{field}` would not read back as it should; {advice}");
    Err(Rejection::Content(reason))
}

const FOLDER_ADVICE: &str = "end lines with \\n alone, keep each tag and trigger on one line, close every \
    code fence, and give headings inside examples three `#` or more";
const SECTIONS_ADVICE: &str = "in a .skill.md file, close every code fence, end lines with \\n alone, \
    and use no heading `## Description`, `## Triggers`, `## Instructions` or `## Examples` outside one";

/// The keys that no field can set.
fn other_keys(skill: &Definition) -> Map<String, Json> {
    const FIELDS: [&str; 7] = [
        "name",
        "title",
        "description",
        "version",
        "tags",
        "triggers",
        "updated",
    ];
    let mut keys: Map<_, _> = serde_json::from_str(&skill.frontmatter).unwrap_or_default();
    if let Some(Json::Object(metadata)) = keys.get_mut("metadata") {
        metadata.retain(|key, _| key != "version");
    }
    keys.retain(|key, _| !FIELDS.contains(&key.as_str()));
    keys
}

/// Whether `new` is `old` with text inserted at one place.
fn is_one_insertion(old: &str, new: &str) -> bool {
    let common = old
        .bytes()
        .zip(new.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    new.as_bytes().ends_with(&old.as_bytes()[common..])
}
