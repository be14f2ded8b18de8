//! A skill as the parser hands it to the index.

use crate::{FileBytes, Text};

/// The two file formats in which skills are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// `<folder>/SKILL.md`: the body is the instructions.
    #[default]
    Folder,
    /// `<name>.skill.md`: the body is divided into four sections.
    Sections,
}

/// Everything that is known about one valid skill. Absent text is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Definition {
    /// The identifier, unique in a library.
    pub name: String,
    /// The name for people; the identifier when the file gives no other.
    pub title: String,
    /// What the skill does.
    pub description: String,
    /// When the skill applies, if the file says so apart from the description.
    pub when_to_use: String,
    /// The folders between the root and the skill, joined by `/`.
    pub category: String,
    /// The name of the skill's own folder, which also finds it when that is unambiguous.
    pub folder: String,
    /// Keywords for routing and filters.
    pub tags: Vec<String>,
    /// Phrases that should select the skill.
    pub triggers: Vec<String>,
    /// The version, as written.
    pub version: String,
    /// The text that is injected.
    pub instructions: Text,
    /// The `## Examples` section, which is read on demand only.
    pub examples: Text,
    /// The format of the skill's file.
    pub format: Format,
    /// `disable-model-invocation: true`: never routed or listed to the model.
    pub hidden_from_model: bool,
    /// `user-invocable: false`: `$name` does not activate it.
    pub hidden_from_mentions: bool,
    /// The position of the skill's root among the library's roots.
    pub root: usize,
    /// The skill's file, relative to its root and joined by `/`.
    pub path: String,
    /// The whole frontmatter, unknown keys included, as a JSON object.
    pub frontmatter: Text,
    /// The whole file, decoded and with `\n` line ends.
    pub source: Text,
    /// The scripts, references and templates in the skill's folder, sorted by path.
    pub files: Vec<SupportingFile>,
    /// The files outside every skill's folder that this skill names, by their paths from the root.
    pub shared_files: Vec<SupportingFile>,
    /// The plugin that the skill is part of. `plugin:name` also finds the skill.
    pub plugin: String,
}

impl Definition {
    /// Sets the source. Instructions and examples that are part of it then take no memory of their
    /// own, here or in an index.
    #[must_use]
    pub fn with_source(mut self, source: &str) -> Self {
        self.source = source.into();
        self.instructions = self.source.share(&self.instructions);
        self.examples = self.source.share(&self.examples);
        self
    }
}

/// A message that teaches the router which skills such messages need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sample {
    /// What a person might write.
    pub text: String,
    /// The names of the skills that are right for it; none if it needs no skill.
    pub skills: Vec<String>,
}

/// A file that travels with a skill.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SupportingFile {
    /// Relative to the skill's folder and joined by `/`.
    pub path: String,
    /// The content, unchanged.
    pub bytes: FileBytes,
}

/// The two parts of `plugin:name`.
pub(crate) fn split_plugin(name: &str) -> Option<(&str, &str)> {
    name.split_once(':')
        .filter(|(plugin, _)| !plugin.is_empty())
}
