//! Any skill as a `SKILL.md` that a stricter host accepts.

use serde_json::{Map, Value as Json};
use skills_core::{Format, Skill};

use super::scalar;
use crate::parse::frontmatter;
use crate::parse::spec::{MAX_DESCRIPTION, MAX_NAME};
use crate::source::SourceFile;
use crate::yaml::{self, Node, Value};

/// A skill in the form of the Agent Skills specification.
#[derive(Clone, Debug, PartialEq)]
pub struct Standard {
    /// The frontmatter of `text`, which has a valid `name` and `description`.
    pub frontmatter: Map<String, Json>,
    /// The skill's own file if that has the form already, and otherwise one made from it.
    pub text: String,
}

impl Standard {
    /// Converts `skill`. A description is cut at the specification's 1,024 characters.
    pub fn of(skill: Skill<'_>) -> Self {
        let mut frontmatter: Map<_, _> =
            serde_json::from_str(skill.frontmatter()).unwrap_or_default();
        frontmatter.insert("name".into(), standard_name(skill.name()).into());
        let written = frontmatter.get("description").and_then(Json::as_str);
        let choices = [
            written.unwrap_or_default(),
            skill.description(),
            skill.title(),
        ];
        let description = choices.into_iter().find(|text| !text.trim().is_empty());
        let description: String = description
            .unwrap_or_default()
            .chars()
            .take(MAX_DESCRIPTION)
            .collect();
        frontmatter.insert("description".into(), description.into());

        let is_standard = skill.format() == Format::Folder
            && unambiguous_keys(skill.source())
                .is_some_and(|keys| keys.as_object() == Some(&frontmatter));
        let text = if is_standard {
            skill.source().to_owned()
        } else {
            render(&frontmatter, skill)
        };
        Self { frontmatter, text }
    }
}

/// `name` as the Agent Skills specification allows it: hyphens for `_`, `.` and `:`, and not too long.
pub fn standard_name(name: &str) -> String {
    let words: Vec<_> = name
        .split(['-', '_', '.', ':'])
        .filter(|word| !word.is_empty())
        .collect();
    let joined: String = words.join("-").chars().take(MAX_NAME).collect();
    joined.trim_end_matches('-').to_owned()
}

/// The frontmatter, if it is where every host looks and every YAML parser reads it alike.
fn unambiguous_keys(text: &str) -> Option<Json> {
    let mut source = SourceFile::new("".as_ref(), text).strict(true);
    let span = frontmatter::split(&mut source)?.yaml?;
    let is_fenced = &text[..span.start] == "---\n" && text[span.end..].starts_with("---\n");
    let keys = yaml::parse(&mut source, span)?;
    let is_clear = source.diagnostics.is_empty()
        && !keys.entries.iter().any(|entry| is_ambiguous(&entry.node));
    (is_fenced && is_clear).then(|| keys.to_json())
}

/// We keep `1.10` and `yes` as text, where others see a number and a boolean.
fn is_ambiguous(node: &Node) -> bool {
    match &node.value {
        Value::Plain(text) => scalar::looks_typed(text) && node.to_json().is_string(),
        _ => node.children().into_iter().any(is_ambiguous),
    }
}

fn render(frontmatter: &Map<String, Json>, skill: Skill<'_>) -> String {
    let line =
        |(key, value): (&String, _)| format!("{}: {}\n", scalar::write(key), scalar::json(value));
    let keys: String = frontmatter.iter().map(line).collect();
    let mut text = format!("---\n{keys}---\n\n{}\n", skill.instructions());
    if !skill.examples().is_empty() {
        text.extend(["\n## Examples\n\n", skill.examples(), "\n"]);
    }
    text
}
