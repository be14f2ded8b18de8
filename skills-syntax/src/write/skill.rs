//! Creates or updates one skill file.

use std::path::Path;

use skills_core::{Definition, Format, Skill};

use super::{Document, Fields, Rejection, fields, scalar, verify};
use crate::name;
use crate::parse::skill::parse_alone;
use crate::parse::spec::MAX_NAME;

/// Where [`create`] puts the name.
const NAME_LINE: usize = 2;

/// A new skill in the folder `category`, which may be empty. Its `source` belongs at its `path`.
///
/// A title, version or trigger that the format needs and `fields` lacks is made from the name.
///
/// # Errors
///
/// The skill would be invalid, or a field would not read back as given.
pub fn create(
    category: &str,
    name: &str,
    format: Format,
    fields: Fields,
) -> Result<Definition, Rejection> {
    if name.is_empty() || name::identifier(name) != name || name.chars().count() > MAX_NAME {
        return Err(Rejection::Name(format!(
            "{name:?} is not a valid name: use up to {MAX_NAME} lower-case letters, digits and hyphens, as in `release-notes`"
        )));
    }
    let (file, folder, fields) = match format {
        Format::Folder => (format!("{name}/SKILL.md"), name, fields),
        Format::Sections => (
            format!("{name}.skill.md"),
            "",
            fields.with_sections_defaults(name),
        ),
    };
    let path = format!("{category}/{file}");
    let blank = Definition {
        name: name.to_owned(),
        title: name.to_owned(),
        folder: folder.to_owned(),
        path: path.trim_start_matches('/').to_owned(),
        format,
        ..Definition::default()
    };
    let fields = fields.normalized(&blank.tags)?;
    let start = format!("---\nname: {}\n---\n", scalar::write(name));
    let mut document = Document::decode(start.as_bytes());
    fields.write(&mut document, &blank)?;
    let strict = format == Format::Sections;
    let skill = parse_alone(blank.path.as_ref(), folder, &document.to_bytes(), strict);
    let skill = skill.map_err(|diagnostics| {
        let mut errors = diagnostics.iter().filter(|it| it.is_error());
        let is_name = errors.any(|error| error.line() == Some(NAME_LINE));
        match Rejection::from(diagnostics) {
            Rejection::Content(reason) if is_name => Rejection::Name(reason),
            other => other,
        }
    })?;
    verify::reads_back(&fields, &blank, &skill)?;
    Ok(skill)
}

/// Changes `fields` in `file`, the bytes of `skill`'s file, and leaves the rest as it is: comments,
/// unknown keys, line ends and encoding. Returns the new skill and the new bytes.
///
/// # Errors
///
/// The file is or would be invalid, or a field would not read back as given.
pub fn update(
    skill: Skill<'_>,
    file: &[u8],
    fields: Fields,
) -> Result<(Definition, Vec<u8>), Rejection> {
    let path = Path::new(skill.path());
    // A `.skill.md` file that keeps its format's limits must go on keeping them.
    let strict = skill.format() == Format::Sections && parse_alone(path, "", file, true).is_ok();
    let read = |bytes: &[u8]| {
        parse_alone(path, skill.folder(), bytes, strict).map(|alone| in_context(alone, skill))
    };
    let before = read(file)?;
    let fields = fields
        .normalized(&before.tags)?
        .keeping_description(&before, skill);
    let mut document = Document::decode(file);
    fields.write(&mut document, &before)?;
    let bytes = document.to_bytes();
    let after = read(&bytes)?;
    verify::reads_back(&fields, &before, &after)?;
    Ok((after, bytes))
}

/// Adds the loaded skill's root and plugin, and what it has from a `skill.json`.
fn in_context(mut alone: Definition, loaded: Skill<'_>) -> Definition {
    alone.root = loaded.root();
    alone.plugin = loaded.plugin().to_owned();
    if matches!(loaded.name().split_once(':'), Some((_, own)) if own == alone.name) {
        alone.name = loaded.name().to_owned();
    }
    if alone.format == Format::Folder {
        let keys = fields::frontmatter(&alone);
        if keys["name"].is_null() {
            alone.name = loaded.name().to_owned();
        }
        if keys["tags"].is_null() {
            alone.tags = loaded.tags().map(String::from).collect();
        }
    }
    alone
}
