//! `create_skill` and `update_skill`.
//!
//! Each locks the root, reloads to see what other writers did, prepares and checks the new file in
//! memory, and only then replaces the old one in a single step.

mod create;
mod deadline;
mod root;
mod update;
mod view;

use serde_json::{Value, json};
use skills_build::write::Rejection;
use skills_core::Definition;

pub(super) use self::create::CreateSkill;
use self::deadline::Deadline;
pub(super) use self::deadline::within;
use self::root::LockedRoot;
pub(super) use self::update::UpdateSkill;
use super::output::Failure;
use crate::Skills;

/// A skill's file holds at most 1 MiB, so no text in it has more characters than this.
const MAX_TEXT: usize = 1 << 20;
/// The most tags or triggers in one call, and the length of each.
const MAX_PHRASES: usize = 100;
const MAX_PHRASE: usize = 200;

pub(super) type Run<Arguments> = fn(Arguments, &Skills, &Deadline) -> Result<Value, Failure>;

/// A file to put in place.
struct Change<'a> {
    skill: &'a Definition,
    bytes: &'a [u8],
    previous: Option<&'a [u8]>,
}

impl Change<'_> {
    /// Writes the file and serves it. A root has rules of its own (strict mode, `exclude`) that
    /// only loading applies, so a file that does not load is taken back.
    fn apply(
        &self,
        skills: &Skills,
        root: &LockedRoot,
        deadline: &Deadline,
    ) -> Result<Value, Failure> {
        let Definition { name, path, .. } = self.skill;
        view::check(self.skill, &skills.snapshot())?;
        let staged = root.stage(path, self.bytes)?;
        deadline.commit()?;
        let new_folders = staged.publish()?;

        let diagnostics = skills.reload();
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.path().ends_with(path))
            .partition(|diagnostic| diagnostic.is_error());
        if self.is_served(skills) {
            let warnings: Vec<_> = warnings.iter().map(|warning| warning.message()).collect();
            return Ok(json!({ "skill": name, "path": path, "warnings": warnings }));
        }

        match self.previous {
            Some(bytes) => drop(root.stage(path, bytes)?.publish()?),
            None => root.remove(path, &new_folders)?,
        }
        skills.reload();
        let reason = errors
            .first()
            .map_or("skills are not loaded from that place", |e| e.message());
        let message = format!("this library does not accept `{path}`: {reason}");
        Err(Failure::new("invalid_skill", message))
    }

    fn is_served(&self, skills: &Skills) -> bool {
        let skills = skills.snapshot();
        let served = skills.get(&self.skill.name);
        served.is_some_and(|skill| skill.source() == self.skill.source)
    }
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        let code = match rejection {
            Rejection::Name(_) => "invalid_name",
            Rejection::Content(_) => "invalid_skill",
        };
        Self::new(code, rejection.to_string())
    }
}
