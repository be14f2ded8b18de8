//! What to write, and where each format keeps it.

use std::time::SystemTime;

use serde_json::Value as Json;
use skills_core::{Definition, Format, Skill};

use super::{Document, Rejection, body, keys, scalar};
use crate::text::trim_block;

/// The parts of a skill to set. Blank lines and space around a text are not kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields {
    /// The name for people.
    pub title: Option<String>,
    /// What the skill does.
    pub description: Option<String>,
    /// The text that is injected.
    pub instructions: Option<String>,
    /// The version.
    pub version: Option<String>,
    /// Phrases that should select the skill.
    pub triggers: Option<Vec<String>>,
    /// Tags to add to those that the skill has.
    pub add_tags: Vec<String>,
    /// Text to add at the end of `## Examples`.
    pub add_examples: Option<String>,
}

impl Fields {
    pub(super) fn with_sections_defaults(mut self, name: &str) -> Self {
        let words = name.replace('-', " ");
        let mut title = words.clone();
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.title.get_or_insert(title);
        self.version.get_or_insert_with(|| "1.0.0".to_owned());
        self.triggers.get_or_insert_with(|| vec![words]);
        self
    }

    /// Trims each text as the parser will, and drops the tags that are there already.
    pub(super) fn normalized(self, tags: &[String]) -> Result<Self, Rejection> {
        let line = |text: String| text.trim().to_owned();
        let block = |text: String| trim_block(&text).to_owned();
        // Some models give every argument, and an empty one where they mean no change.
        let fills_every_field = [&self.title, &self.version, &self.add_examples]
            .into_iter()
            .flatten()
            .any(String::is_empty);
        let triggers = self
            .triggers
            .filter(|all| !(all.is_empty() && fills_every_field));
        let mut add_tags = Vec::new();
        for tag in self.add_tags.into_iter().map(line) {
            if !tag.is_empty() && !tags.contains(&tag) && !add_tags.contains(&tag) {
                add_tags.push(tag);
            }
        }
        Ok(Self {
            title: self.title.map(line).filter(|text| !text.is_empty()),
            description: required("description", self.description.map(line))?,
            instructions: required("instructions", self.instructions.map(block))?,
            version: self.version.map(line).filter(|text| !text.is_empty()),
            triggers: triggers.map(|all| all.into_iter().map(line).collect()),
            add_tags,
            add_examples: self.add_examples.map(block).filter(|text| !text.is_empty()),
        })
    }

    /// If the description is the body's first paragraph, saves it as a key before the body is replaced.
    pub(super) fn keeping_description(mut self, file: &Definition, loaded: Skill<'_>) -> Self {
        let is_implied = file.format == Format::Folder
            && frontmatter(file)["description"].is_null()
            && file.description == loaded.description();
        if is_implied && self.instructions.is_some() && !file.description.is_empty() {
            self.description
                .get_or_insert_with(|| file.description.clone());
        }
        self
    }

    pub(super) fn write(&self, document: &mut Document, old: &Definition) -> Result<(), Rejection> {
        if let Some(title) = &self.title {
            keys::set(document, "title", &scalar::write(title))?;
        }
        if let (Some(description), Format::Folder) = (&self.description, old.format) {
            keys::set(document, "description", &scalar::write(description))?;
        }
        if let Some(version) = &self.version {
            keys::set_version(document, &scalar::write(version), old.format)?;
        }
        if !self.add_tags.is_empty() {
            keys::extend_list(document, "tags", &old.tags, &self.add_tags)?;
        }
        match old.format {
            Format::Folder => self.write_folder(document)?,
            Format::Sections => self.write_sections(document)?,
        }
        if let Some(examples) = &self.add_examples {
            body::add_examples(document, examples, old.format)?;
        }
        Ok(())
    }

    fn write_folder(&self, document: &mut Document) -> Result<(), Rejection> {
        if let Some(triggers) = &self.triggers {
            keys::set(document, "triggers", &scalar::list(triggers))?;
        }
        if let Some(instructions) = &self.instructions {
            body::replace(document, instructions)?;
        }
        Ok(())
    }

    fn write_sections(&self, document: &mut Document) -> Result<(), Rejection> {
        let now = humantime::format_rfc3339_seconds(SystemTime::now());
        keys::set(document, "updated", &now.to_string())?;
        let item = |phrase: &String| format!("- \"{phrase}\"");
        let list = |phrases: &[String]| Vec::from_iter(phrases.iter().map(item)).join("\n");
        let triggers = self.triggers.as_deref().map(list);
        for (title, text) in [
            ("Description", &self.description),
            ("Triggers", &triggers),
            ("Instructions", &self.instructions),
        ] {
            if let Some(text) = text {
                body::set_section(document, title, text)?;
            }
        }
        Ok(())
    }
}

/// Refuses a required text that is empty, or has a NUL, which YAML allows but no editor shows.
fn required(field: &str, text: Option<String>) -> Result<Option<String>, Rejection> {
    let problem = match text.as_deref() {
        Some("") => "is empty",
        Some(text) if text.contains('\0') => "holds a NUL character",
        _ => return Ok(text),
    };
    Err(Rejection::Content(format!("`{field}` {problem}")))
}

pub(super) fn frontmatter(skill: &Definition) -> Json {
    serde_json::from_str(&skill.frontmatter).unwrap_or_default()
}
