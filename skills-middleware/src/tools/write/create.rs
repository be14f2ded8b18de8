//! `create_skill`.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use skills_build::write::{self, Fields};
use skills_core::{Definition, Format};

use super::{Change, LockedRoot, MAX_PHRASE, MAX_PHRASES, MAX_TEXT, Race};
use crate::Skills;
use crate::tools::lookup::{self, MAX_NAME, MAX_PATH};
use crate::tools::output::Failure;

/// Save a new skill: instructions for a kind of task, which later requests of that kind will get.
#[derive(Deserialize, JsonSchema)]
pub(in crate::tools) struct CreateSkill {
    /// Lower-case words joined by hyphens, such as `release-notes`.
    #[schemars(length(max = MAX_NAME))]
    name: String,
    /// What the skill does and when to use it, in the words that a user would choose.
    #[schemars(length(max = MAX_TEXT))]
    description: String,
    /// The instructions, in Markdown.
    #[schemars(length(max = MAX_TEXT))]
    instructions: String,
    /// A name for people.
    #[schemars(length(max = MAX_PHRASE))]
    title: Option<String>,
    /// Keywords.
    #[schemars(length(max = MAX_PHRASES), inner(length(max = MAX_PHRASE)))]
    tags: Option<Vec<String>>,
    /// Phrases from a user that should select the skill.
    #[schemars(length(max = MAX_PHRASES), inner(length(max = MAX_PHRASE)))]
    triggers: Option<Vec<String>>,
    /// Worked examples, in Markdown.
    #[schemars(length(max = MAX_TEXT))]
    examples: Option<String>,
    /// A version, such as `1.0.0`.
    #[schemars(length(max = MAX_PHRASE))]
    version: Option<String>,
    /// The category to file the skill under, such as `coding/rust`.
    #[serde(default)]
    #[schemars(length(max = MAX_PATH))]
    subfolder: String,
    /// `folder` (default) writes NAME/SKILL.md. `sections` writes NAME.skill.md, which allows 300
    /// characters of description and 2,000 of instructions.
    format: Option<FileFormat>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum FileFormat {
    Folder,
    Sections,
}

impl CreateSkill {
    pub(in crate::tools) fn run(self, skills: &Skills, race: &Race) -> Result<Value, Failure> {
        let skill = self.render()?;
        let root = LockedRoot::acquire(&skills.roots()[0], race.deadline)?;
        skills.reload();
        root.refuse_links(&skill.path)?;
        check_vacancy(&skill, skills, &root)?;
        let change = Change {
            skill: &skill,
            bytes: skill.source.as_bytes(),
            previous: None,
        };
        change.apply(skills, &root, race)
    }

    fn render(self) -> Result<Definition, Failure> {
        let folders = lookup::relative_path(&self.subfolder)?;
        // Keeps out of `.git`, and off the names of files such as `skills.yaml` and `SKILL.md`.
        if folders.iter().any(|folder| folder.contains('.')) {
            return Err(Failure::new(
                "invalid_path",
                "`subfolder` cannot hold a `.`",
            ));
        }
        let format = match self.format {
            Some(FileFormat::Sections) => Format::Sections,
            Some(FileFormat::Folder) | None => Format::Folder,
        };
        let fields = Fields {
            title: self.title,
            description: Some(self.description),
            instructions: Some(self.instructions),
            version: self.version,
            triggers: self.triggers,
            add_tags: self.tags.unwrap_or_default(),
            add_examples: self.examples,
        };
        Ok(write::create(
            &folders.join("/"),
            &self.name,
            format,
            fields,
        )?)
    }
}

/// Checks against the whole library, not the view: a name or folder is taken whoever holds it.
fn check_vacancy(new: &Definition, skills: &Skills, root: &LockedRoot) -> Result<(), Failure> {
    let Definition { name, path, .. } = new;
    // A `SKILL.md` in a folder that holds anything would make that its supporting files.
    let folder = Path::new(path)
        .parent()
        .filter(|_| new.format == Format::Folder);
    let folder_in_use = folder.is_some_and(|folder| root.holds_anything(folder));
    let library = skills.snapshot();
    let name_in_use = (library.index().skills()).any(|s| s.name() == name || s.folder() == name);
    if name_in_use || folder_in_use || root.exists(path) {
        let message = format!("the name `{name}` is taken: choose another, or update that skill");
        return Err(Failure::new("skill_exists", message));
    }
    if skills.reserves(name) {
        let message = format!(
            "the name `{name}` is taken by a skill that is invalid for now: choose another"
        );
        return Err(Failure::new("skill_exists", message));
    }

    let mut folders = Path::new(&new.category).ancestors();
    let message = match folders.find(|folder| root.is_skill(folder)) {
        None => return Ok(()),
        Some(folder) if folder.as_os_str().is_empty() => {
            "the skills directory is itself a skill, so no other can be added to it"
        }
        Some(_) => "`subfolder` cannot be used as a category: choose another",
    };
    Err(Failure::new("invalid_path", message))
}
