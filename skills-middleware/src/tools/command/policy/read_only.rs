//! Read-only mode: one inspection program, known options, and paths that stay inside.
//!
//! The program does not get the model's words. It gets a command line rebuilt from what we
//! understood of them, so it cannot find an option in what we took for a path, or the reverse.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Script;
use super::arguments::Arguments;
use super::inspectors::{INSPECTORS, Operands};
use crate::tools::command::CommandError;
use crate::tools::command::environment::Environment;
use crate::tools::command::locations::Locations;

pub(crate) fn rules() -> String {
    let names: Vec<_> = INSPECTORS.iter().map(|inspector| inspector.name).collect();
    format!(
        "Read-only mode runs one of these programs: {}. There is no shell, so no pipes, \
         redirection, variables or wildcards.",
        names.join(" ")
    )
}

/// A command that only reads, if its paths are allowed.
pub(crate) struct Inspection(Arguments);

impl Inspection {
    pub(crate) fn parse(text: &str) -> Result<Self, CommandError> {
        let refusal = |reason: String| CommandError::refused(format!("{reason}. {}", rules()));
        let script = Script::parse(text.trim())?;
        if let Some(operator) = script.operator {
            return Err(refusal(format!("{operator:?} needs a shell")));
        }
        let words = script.commands.into_iter().flatten().map(|word| word.text);
        let mut words = words.collect::<Vec<_>>().into_iter();
        let name = words.next().unwrap_or_default();
        match INSPECTORS.iter().find(|inspector| inspector.name == name) {
            Some(program) => Arguments::parse(program, words).map(Self),
            None => Err(refusal(format!("`{name}` is not allowed"))),
        }
    }

    pub(crate) fn paths(&self) -> &[String] {
        &self.0.operands
    }

    /// Replaces each path of a skill's file with the path of its copy, below `copies`.
    pub(crate) fn relocate(&mut self, locations: &Locations<'_>, copies: &Path) {
        for path in &mut self.0.operands {
            if let Some(copy) = locations.copy_of(path) {
                *path = format!("{}/{copy}", copies.display());
            }
        }
    }

    /// Refuses a path that leads, from `start` and through any links, out of all `allowed` folders.
    pub(crate) fn check_inside(
        &self,
        start: &Path,
        allowed: &[PathBuf],
    ) -> Result<(), CommandError> {
        let allowed: Vec<_> = allowed
            .iter()
            .flat_map(|path| path.canonicalize())
            .collect();
        let is_allowed = |real: PathBuf| allowed.iter().any(|folder| real.starts_with(folder));
        self.require(|path| real_path(&start.join(path)).is_some_and(is_allowed))
    }

    /// Refuses a path that Windows, which checks it, and WSL, which opens it, would read differently.
    pub(crate) fn check_portable(&self) -> Result<(), CommandError> {
        self.require(|path| !path.starts_with('/') && !path.contains(['\\', ':']))
    }

    fn require(&self, is_fine: impl Fn(&str) -> bool) -> Result<(), CommandError> {
        match self.paths().iter().find(|path| !is_fine(path)) {
            None => Ok(()),
            Some(path) => Err(CommandError::refused(format!(
                "`{path}` is outside the skills and the working folder; give `skill`, and a path \
                 relative to its folder"
            ))),
        }
    }

    pub(crate) fn command(&self, environment: &Environment) -> Command {
        let Arguments {
            program,
            options,
            operands,
        } = &self.0;
        let mut command = environment.command(program.name);
        command.args(program.forced);
        match program.operands {
            Operands::PathsAndExpression => command.args(operands).args(options),
            Operands::None | Operands::ProgramNames => command.args(options).args(operands),
            _ => command.args(options).arg("--").args(operands),
        };
        command
    }
}

/// Where `path` leads. A missing file is judged by its folder, and left for the program to report.
///
/// Any other failure proves nothing: a path too long for us may be short enough for the program.
fn real_path(path: &Path) -> Option<PathBuf> {
    for candidate in path.ancestors() {
        match candidate.canonicalize() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            result => return result.ok(),
        }
    }
    None
}
