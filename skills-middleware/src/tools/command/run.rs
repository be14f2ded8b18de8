//! The steps of one call, from the model's text to the command's output.

use std::path::{Path, PathBuf};
use std::process::Command;

use skills_core::Skill;

use super::environment::Environment;
use super::locations::Locations;
use super::policy::guarded;
use super::policy::read_only::Inspection;
use super::process::{self, Output};
use super::sandbox::{self, Access};
use super::shell::Shell;
use super::workspace::Workspace;
use super::{CommandError, Commands, Mode, wsl};
use crate::Snapshot;
use crate::tools::deadline::Deadline;

/// One call, and the folders that it works with.
struct Call<'a> {
    skills: &'a Snapshot,
    skill: Option<Skill<'a>>,
    in_wsl: bool,
    workspace: &'a Workspace,
    environment: Environment,
    /// The application's folder, if the command starts there.
    outside: Option<&'a Path>,
    start: PathBuf,
    access: Access,
    deadline: Deadline,
}

impl Call<'_> {
    fn inspection(&self, text: &str) -> Result<Command, CommandError> {
        let mut inspection = Inspection::parse(text)?;
        if self.in_wsl {
            inspection.check_portable()?;
        } else {
            let locations = self.locations(inspection.paths().iter().map(String::as_str));
            inspection.relocate(&locations, &self.workspace.skills());
        }
        self.unpack(&(inspection.paths().join("/ ") + "/"))?;
        inspection.check_inside(&self.start, &self.access.read)?;
        Ok(inspection.command(&self.environment))
    }

    fn script(&self, shell: &Shell, text: &str) -> Result<Command, CommandError> {
        let parsed = shell.parse(text)?;
        guarded::check(&parsed)?;
        let words = parsed
            .commands
            .iter()
            .flatten()
            .map(|word| word.text.as_str());
        let script = shell.relocate(text, &parsed, &self.locations(words));
        self.unpack(&script)?;
        Ok(shell.command(&script, &self.environment))
    }

    fn locations<'w>(&self, words: impl Iterator<Item = &'w str>) -> Locations<'_> {
        Locations::new(words, self.skills, self.skill, self.outside)
    }

    /// Unpacks the chosen skill, or else all that are listed, and those whose folder `paths` names.
    fn unpack(&self, paths: &str) -> Result<(), CommandError> {
        // Each piece ends where a folder's name does.
        let folders: Vec<_> = paths.rsplit('/').skip(1).collect();
        let needed = self.skills.iter().filter(|skill| match self.skill {
            Some(chosen) if chosen.id() == skill.id() => true,
            None if !skill.hidden_from_model() => true,
            _ => folders.iter().any(|piece| piece.ends_with(skill.name())),
        });
        self.workspace
            .unpack(self.skills.fingerprint(), needed, self.deadline)
    }
}

impl Commands {
    /// Runs `text`, and blocks until it has ended along with every process that it started.
    pub(in crate::tools) fn run(
        &self,
        skills: &Snapshot,
        skill: Option<Skill<'_>>,
        text: &str,
        deadline: Deadline,
    ) -> Result<Output, CommandError> {
        check_text(text)?;
        let distribution = skill
            .and_then(|skill| wsl::distribution_of(skills.roots().get(skill.root())?))
            .or_else(|| self.wsl_distribution.clone());
        let confined = self.confines(distribution.as_deref())?;
        let named = self.named_folder()?;
        let workspace = self.workspaces.of(skills)?;
        // A guarded command starts in the application's folder, so that what it writes lands there.
        let outside = named
            .as_deref()
            .filter(|_| skill.is_none() || !self.is_read_only());
        let inside = || skill.map_or_else(|| workspace.skills(), |skill| workspace.skill(skill));
        let call = Call {
            skills,
            skill,
            in_wsl: distribution.is_some(),
            workspace: &workspace,
            environment: Environment::new(&workspace, skill, &self.variables),
            outside,
            start: outside.map_or_else(inside, Path::to_owned),
            access: self.access(&workspace, named.as_deref())?,
            deadline,
        };

        let mut command = match self.mode {
            Mode::ReadOnly => call.inspection(text)?,
            Mode::Guarded if call.in_wsl => call.script(&self.wsl_shell, text)?,
            Mode::Guarded => call.script(&self.shell.clone().unwrap_or_default(), text)?,
        };
        if let Some(distribution) = &distribution {
            let (start, environment) = (&call.start, &call.environment);
            command = wsl::wrap(&command, distribution, start, environment, deadline.limit);
        }
        if confined {
            sandbox::confine(&mut command, &call.access, &call.environment.search_path())
                .map_err(|cause| CommandError::failed("confine the command", &cause))?;
        }
        command.current_dir(&call.start);
        process::run(command, deadline)
    }
}

fn check_text(text: &str) -> Result<(), CommandError> {
    if text.trim().is_empty() {
        Err(CommandError::refused("the command is empty"))
    } else if text.contains('\0') {
        Err(CommandError::refused("the command holds a NUL character"))
    } else {
        Ok(())
    }
}
