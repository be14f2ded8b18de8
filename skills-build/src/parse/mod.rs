//! One file's text in, a skill or diagnostics out. Nothing here touches the disk.

mod date;
mod folder;
pub(crate) mod frontmatter;
mod header;
pub(crate) mod hidden;
pub(crate) mod keys;
mod links;
mod markdown;
pub(crate) mod name;
pub(crate) mod sections;
mod spec;
pub(crate) mod text;

use std::path::Path;

use skills_core::{CONVERSATION_BUDGET, Definition, Format};

pub(crate) use hidden::can_hide_text;
pub(crate) use links::local_links;
pub(crate) use text::{lines, unquote, unwrap_lines};

use crate::source::{self, Source};
use crate::yaml::{self, Mapping};
use crate::{Diagnostic, Error};

/// Parses and validates one skill file, without reading the disk.
///
/// `path` is relative to the root. It gives the format, the folder and the category.
///
/// ```
/// let text = "---\ndescription: Write minutes.\n---\nList each decision.";
/// let skill = skills_build::parse("office/minutes/SKILL.md".as_ref(), text)?;
/// assert_eq!((&*skill.name, &*skill.category), ("minutes", "office"));
/// # Ok::<(), skills_build::Error>(())
/// ```
///
/// # Errors
///
/// If the file would not load. Warnings alone are not an error.
pub fn parse(path: &Path, text: &str) -> Result<Definition, Error> {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    let input = Input {
        shown: path,
        path: &parts.join("/"),
        folder: parts.iter().rev().nth(1).map_or("", |folder| folder),
        bytes: text.as_bytes(),
        json: None,
        strict: false,
    };
    let (definition, diagnostics) = skill(&input);
    definition.ok_or_else(|| Error::new(diagnostics))
}

/// A skill file and what is known of its surroundings.
pub(crate) struct Input<'a> {
    /// The path for diagnostics.
    pub(crate) shown: &'a Path,
    /// Relative to the root and joined by `/`.
    pub(crate) path: &'a str,
    /// The name of the folder that holds the file.
    pub(crate) folder: &'a str,
    pub(crate) bytes: &'a [u8],
    /// The `skill.json` beside the file.
    pub(crate) json: Option<&'a [u8]>,
    pub(crate) strict: bool,
}

/// The format of a file with this name, if it is a skill's.
pub(crate) fn format_of(file_name: &str) -> Option<Format> {
    let stem = file_name.len().checked_sub("skill.md".len())?;
    match file_name
        .split_at_checked(stem)
        .filter(|(_, end)| end.eq_ignore_ascii_case("skill.md"))?
    {
        ("", _) => Some(Format::Folder),
        // Editors and macOS leave `.#a.skill.md` and `._a.skill.md` beside the real file.
        (stem, _) if stem.ends_with('.') && !stem.starts_with('.') => Some(Format::Sections),
        _ => None,
    }
}

/// Whether a file inside another skill has the name and description that make it a skill too.
///
/// It looks at lines rather than YAML, so that a mistake in such a skill is reported.
pub(crate) fn declares_a_skill(text: &str) -> bool {
    let layout = frontmatter::split(&mut Source::new(Path::new(""), text));
    let Some(header) = layout.map_or(Some(0..text.len()), |layout| layout.yaml) else {
        return false;
    };
    let has = |key| {
        text[header.clone()]
            .lines()
            .filter_map(|line| line.split_once(':'))
            .any(|(written, _)| unquote(written.trim_end()) == key)
    };
    let is_description = |line| {
        markdown::heading(line).is_some_and(|(_, title)| title.eq_ignore_ascii_case("description"))
    };
    has("name") && (has("description") || (has("title") && text.lines().any(is_description)))
}

/// The skill, unless it has errors, and all that is to be said about it.
pub(crate) fn skill(input: &Input<'_>) -> (Option<Definition>, Vec<Diagnostic>) {
    let text = match source::decode(input.shown, input.bytes) {
        Ok(text) => text,
        Err(diagnostic) => return (None, vec![diagnostic]),
    };
    let mut source = Source::new(input.shown, &text);
    let definition = definition(&mut source, input).filter(|_| !source.has_errors());
    let mut diagnostics = source.diagnostics;
    diagnostics.sort_by_key(Diagnostic::line);
    (
        definition.map(|definition| Definition {
            source: text,
            ..definition
        }),
        diagnostics,
    )
}

fn definition(source: &mut Source<'_>, input: &Input<'_>) -> Option<Definition> {
    let mut folders: Vec<_> = input.path.split('/').collect();
    let Some(format) = folders.pop().and_then(format_of) else {
        source.error(
            0..0,
            "this is not the name of a skill file",
            "name it `<folder>/SKILL.md` or `<name>.skill.md`",
        );
        return None;
    };
    hidden::check(source);
    let layout = frontmatter::split(source)?;
    let mut mapping = match layout.yaml.clone() {
        Some(span) if input.strict => yaml::parse(source, span)?,
        Some(span) => yaml::parse_forgiving(source, span)?,
        None => Mapping::default(),
    };
    check_values(source, &mapping);
    let frontmatter = mapping.to_json().to_string();
    keys::check_for_body(source, &mapping);
    if !input.strict || format == Format::Sections {
        keys::correct_spelling(source, &mut mapping);
    }
    let definition = match format {
        Format::Sections => sections::parse(source, &layout, &mapping),
        Format::Folder => {
            folders.pop();
            folder::parse(source, input, &layout, &mapping)
        }
    };
    check_budget(source, &definition.instructions, layout.body.start);
    let when_to_use = ["when_to_use", "when-to-use"].map(|key| keys::prose(source, &mapping, key));
    Some(Definition {
        when_to_use: when_to_use
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" "),
        hidden_from_model: keys::flag(source, &mapping, "disable-model-invocation") == Some(true),
        hidden_from_mentions: keys::flag(source, &mapping, "user-invocable") == Some(false),
        category: folders.join("/"),
        path: input.path.to_owned(),
        frontmatter,
        ..definition
    })
}

fn check_values(source: &mut Source<'_>, mapping: &Mapping) {
    for entry in &mapping.entries {
        hidden::check_escapes(source, &entry.node);
    }
}

fn check_budget(source: &mut Source<'_>, instructions: &str, body: usize) {
    let length = instructions.chars().count();
    if length > CONVERSATION_BUDGET {
        let message = format!(
            "the instructions have {length} characters, over a conversation's default budget of {CONVERSATION_BUDGET}"
        );
        source.warn(
            source.line_at(body),
            message,
            "move reference material to supporting files: routing will not inject this skill",
        );
    }
}
