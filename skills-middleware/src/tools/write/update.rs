//! `update_skill`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use skills_build::write::{self, Fields};

use super::{Change, LockedRoot, MAX_PHRASE, MAX_PHRASES, MAX_TEXT, Race};
use crate::Skills;
use crate::tools::deadline::Deadline;
use crate::tools::lookup::{self, MAX_NAME};
use crate::tools::output::Failure;

/// Change an existing skill. Give only the fields to change: the rest of its file stays as it is.
#[derive(Deserialize, JsonSchema)]
pub(in crate::tools) struct UpdateSkill {
    /// The skill's name.
    #[schemars(length(max = MAX_NAME))]
    name: String,
    /// Replaces the description.
    #[schemars(length(max = MAX_TEXT))]
    description: Option<String>,
    /// Replaces all of the instructions, so read them first.
    #[schemars(length(max = MAX_TEXT))]
    instructions: Option<String>,
    /// Replaces the name for people.
    #[schemars(length(max = MAX_PHRASE))]
    title: Option<String>,
    /// Replaces the version.
    #[schemars(length(max = MAX_PHRASE))]
    version: Option<String>,
    /// Replaces the phrases that should select the skill.
    #[schemars(length(max = MAX_PHRASES), inner(length(max = MAX_PHRASE)))]
    triggers: Option<Vec<String>>,
    /// Tags to add.
    #[serde(default)]
    #[schemars(length(max = MAX_PHRASES), inner(length(max = MAX_PHRASE)))]
    add_tags: Vec<String>,
    /// Examples to add, in Markdown.
    #[schemars(length(max = MAX_TEXT))]
    add_examples: Option<String>,
}

impl UpdateSkill {
    pub(in crate::tools) fn run(self, skills: &Skills, race: &Race) -> Result<Value, Failure> {
        let fields = Fields {
            title: self.title,
            description: self.description,
            instructions: self.instructions,
            version: self.version,
            triggers: self.triggers,
            add_tags: self.add_tags,
            add_examples: self.add_examples,
        };
        if fields == Fields::default() {
            return Err(Failure::invalid_arguments(
                "give at least one field to change",
            ));
        }

        let root = lock_root_of(&self.name, skills, race.deadline)?;
        let library = skills.snapshot();
        let old = lookup::skill(&library, &self.name, race.deadline)?;
        root.refuse_links(old.path())?;
        let previous = root.read(old.path())?;
        let (skill, bytes) = write::update(old, &previous, fields)?;
        let change = Change {
            skill: &skill,
            bytes: &bytes,
            previous: Some(&previous),
        };
        change.apply(skills, &root, race)
    }
}

/// Locks the root that holds the skill, with the library as fresh as the lock.
fn lock_root_of(name: &str, skills: &Skills, deadline: Deadline) -> Result<LockedRoot, Failure> {
    let mut position = skills.snapshot().get(name).map_or(0, |skill| skill.root());
    loop {
        let root = LockedRoot::acquire(&skills.roots()[position], deadline)?;
        skills.reload();
        let current = lookup::skill(&skills.snapshot(), name, deadline)?.root();
        if current == position {
            return Ok(root);
        }
        position = current;
    }
}
