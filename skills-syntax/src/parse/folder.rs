//! `<folder>/SKILL.md`: frontmatter, and a body that is the instructions.

use skills_core::{Definition, Format, Text};

use super::frontmatter::Layout;
use super::{Input, keys, markdown, spec};
use crate::name;
use crate::source::{self, SourceFile};
use crate::text::{lines, trim_block};
use crate::yaml::{self, Mapping};

/// What a `skill.json` supplies for keys that the frontmatter lacks.
#[derive(Default)]
struct Fallback {
    keys: Mapping,
    name: Option<String>,
    description: Option<String>,
    tags: Option<Vec<String>>,
}

pub(super) fn parse(
    source: &mut SourceFile<'_>,
    input: &Input<'_>,
    layout: &Layout,
    mapping: &Mapping,
) -> Definition {
    let json = fallback(source, input, mapping);
    spec::check(source, input, layout, mapping, &json.keys);
    let instructions = instructions(source, layout);
    let written_name = keys::text(source, mapping, "name")
        .or(json.name)
        .unwrap_or_else(|| input.folder.to_owned());
    let name = name::identifier(&written_name);
    if name.is_empty() {
        source.error(
            mapping.span("name").unwrap_or_default(),
            format!("the name `{written_name}` has no letter or digit"),
            "give the skill a name, such as `name: meeting-minutes`",
        );
    }
    let optional = |key| mapping.text(key).map(str::trim).filter(|it| !it.is_empty());
    let metadata = mapping.nested("metadata");
    Definition {
        name,
        title: optional("title").map_or(written_name, str::to_owned),
        description: keys::prose(source, mapping, "description")
            .or(json.description)
            .or_else(|| markdown::first_paragraph(&instructions))
            .unwrap_or_default(),
        tags: keys::list(mapping, "tags")
            .or(json.tags)
            .unwrap_or_default(),
        triggers: keys::list(mapping, "triggers")
            .or_else(|| keys::list(metadata?, "triggers"))
            .unwrap_or_default(),
        version: optional("version")
            .or_else(|| metadata?.text("version"))
            .unwrap_or_default()
            .to_owned(),
        folder: input.folder.to_owned(),
        format: Format::Folder,
        instructions,
        ..Definition::default()
    }
}

fn instructions(source: &mut SourceFile<'_>, layout: &Layout) -> Text {
    let body = trim_block(&source.text[layout.body.clone()]);
    if body.is_empty() {
        let last_line = source.line_at(source.text.trim_end().len());
        source.error(
            last_line,
            "the skill has no instructions",
            "write what the model should do, below the frontmatter",
        );
    }
    match trim_block(&source.text[layout.preamble.clone()]) {
        "" => body.into(),
        preamble => format!("{preamble}\n\n{body}").into(),
    }
}

fn fallback(skill: &mut SourceFile<'_>, input: &Input<'_>, frontmatter: &Mapping) -> Fallback {
    let Some(bytes) = input.json else {
        return Fallback::default();
    };
    let path = skill.path.with_file_name("skill.json");
    let (fallback, mut diagnostics) = match source::decode(&path, bytes) {
        Ok(text) => {
            let mut json = SourceFile::new(&path, &text).strict(true);
            (read_json(&mut json), json.diagnostics)
        }
        Err(diagnostic) => (None, vec![diagnostic]),
    };
    // Other tools keep files of this name too, and a skill with a name and a description does not need it.
    if frontmatter.get("name").is_some() && frontmatter.get("description").is_some() {
        diagnostics.iter_mut().for_each(crate::Diagnostic::allow);
    }
    skill.diagnostics.append(&mut diagnostics);
    fallback.unwrap_or_default()
}

fn read_json(json: &mut SourceFile<'_>) -> Option<Fallback> {
    if let Err(error) = json.text.parse::<serde_json::Value>() {
        let line = lines(json.text).nth(error.line().saturating_sub(1));
        let at = line.map_or(json.text.len(), |(start, _)| {
            start + error.column().saturating_sub(1)
        });
        json.error(
            at..at,
            format!("invalid JSON: {error}"),
            r#"write an object such as {"description": "..."}"#,
        );
        return None;
    }
    // JSON is YAML, and that parser knows where each value is.
    let mapping = yaml::parse(json, 0..json.text.len())?;
    super::hidden::check_escapes(json, &mapping);
    let fallback = Fallback {
        name: keys::text(json, &mapping, "name"),
        description: keys::prose(json, &mapping, "description"),
        tags: keys::list(&mapping, "tags"),
        keys: mapping,
    };
    (!json.has_errors()).then_some(fallback)
}
