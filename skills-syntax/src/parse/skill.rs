//! Parses one skill file, in either format.

use std::path::Path;

use skills_core::{Definition, Format};

use super::{Input, folder, format_of, frontmatter, hidden, keys, openai_yaml, sections};
use crate::source::{self, SourceFile};
use crate::yaml::{self, Mapping};
use crate::{Diagnostic, Error};

/// The injector's default, in characters. A test in `tests/inject/budgets.rs` keeps the two equal.
const CONVERSATION_BUDGET: usize = 96_000;

/// Parses and validates one skill file, without reading the disk.
///
/// `path` is relative to the root. It gives the format, the folder and the category.
///
/// ```
/// let text = "---\ndescription: Write minutes.\n---\nList each decision.";
/// let skill = skills_syntax::parse("office/minutes/SKILL.md".as_ref(), text)?;
/// assert_eq!((&*skill.name, &*skill.category), ("minutes", "office"));
/// # Ok::<(), skills_syntax::Error>(())
/// ```
///
/// # Errors
///
/// If the file would not load. Warnings alone are not an error.
pub fn parse(path: &Path, text: &str) -> Result<Definition, Error> {
    let folder = path.iter().nth_back(1).unwrap_or_default();
    parse_alone(path, &folder.to_string_lossy(), text.as_bytes(), false).map_err(Error::new)
}

/// Parses a skill's file without those beside it. `folder` is the name of the one that holds it.
pub(crate) fn parse_alone(
    path: &Path,
    folder: &str,
    bytes: &[u8],
    strict: bool,
) -> Result<Definition, Vec<Diagnostic>> {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    let (definition, diagnostics) = parse_skill(&Input {
        shown: path,
        path: &parts.join("/"),
        folder,
        bytes,
        json: None,
        openai_yaml: None,
        strict,
    });
    definition.ok_or(diagnostics)
}

/// The skill, unless it has errors, and all its diagnostics.
pub fn parse_skill(input: &Input<'_>) -> (Option<Definition>, Vec<Diagnostic>) {
    let text = match source::decode(input.shown, input.bytes) {
        Ok(text) => text,
        Err(diagnostic) => return (None, vec![diagnostic]),
    };
    let mut source = SourceFile::new(input.shown, &text).strict(input.strict);
    let definition = definition(&mut source, input).filter(|_| !source.has_errors());
    let mut diagnostics = source.diagnostics;
    diagnostics.sort_by_key(Diagnostic::line);
    (definition.map(|it| it.with_source(&text)), diagnostics)
}

fn definition(source: &mut SourceFile<'_>, input: &Input<'_>) -> Option<Definition> {
    let mut folders: Vec<_> = input.path.split('/').collect();
    let Some(format) = folders.pop().and_then(format_of) else {
        source.error(
            0..0,
            "this is not the name of a skill file",
            "name it `<folder>/SKILL.md` or `<name>.skill.md`",
        );
        return None;
    };
    if source.text.trim().is_empty() {
        source.error(
            0..0,
            "the file is empty",
            "write the skill's frontmatter and instructions, or delete the file",
        );
        return None;
    }
    hidden::check_hidden_text(source);
    let layout = frontmatter::split(source)?;
    let mut mapping = match layout.yaml.clone() {
        Some(span) => yaml::parse(source, span)?,
        None => Mapping::default(),
    };
    hidden::check_escapes(source, &mapping);
    keys::check_for_body(source, &mapping);
    let frontmatter = mapping.to_json().to_string().into();

    if !input.strict || format == Format::Sections {
        keys::correct_spelling(source, &mut mapping);
    }
    let definition = match format {
        Format::Sections => sections::parse(source, input, &layout, &mapping),
        Format::Folder => {
            folders.pop();
            folder::parse(source, input, &layout, &mapping)
        }
    };
    check_budget(source, &definition.instructions, layout.body.start);
    let when_to_use = ["when_to_use", "when-to-use"].map(|key| keys::prose(source, &mapping, key));
    Some(Definition {
        when_to_use: Vec::from_iter(when_to_use.into_iter().flatten()).join(" "),
        hidden_from_model: keys::flag(source, &mapping, "disable-model-invocation") == Some(true)
            || openai_yaml::is_explicit_only(source, input),
        hidden_from_mentions: keys::flag(source, &mapping, "user-invocable") == Some(false),
        category: folders.join("/"),
        path: input.path.to_owned(),
        frontmatter,
        ..definition
    })
}

fn check_budget(source: &mut SourceFile<'_>, instructions: &str, body: usize) {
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
