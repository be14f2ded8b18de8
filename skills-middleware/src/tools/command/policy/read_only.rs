//! Read-only mode: one inspection program, known options, and paths that stay inside.
//!
//! The program does not get the model's words. It gets a command line rebuilt from what we
//! understood of them, so it cannot find an option in what we took for a path, or the reverse.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::inspectors::{COUNTS, INSPECTORS, Inspector, Operands};
use super::{Script, is_in};
use crate::tools::command::CommandError;
use crate::tools::command::environment::Environment;
use crate::tools::command::locations::Locations;

type Words = std::vec::IntoIter<String>;

pub(crate) fn rules() -> String {
    let names: Vec<_> = INSPECTORS.iter().map(|inspector| inspector.name).collect();
    format!(
        "Read-only mode runs one of these programs: {}. There is no shell, so no pipes, \
         redirection, variables or wildcards.",
        names.join(" ")
    )
}

/// A command that only reads, if its paths are allowed.
pub(crate) struct Inspection {
    program: &'static Inspector,
    options: Vec<String>,
    operands: Vec<String>,
}

pub(crate) fn check(text: &str, in_wsl: bool) -> Result<Inspection, CommandError> {
    let script = Script::parse(text.trim())?;
    if let Some(operator) = script.operator {
        return Err(CommandError::refused(format!(
            "{operator:?} needs a shell. {}",
            rules()
        )));
    }
    let words = script.commands.into_iter().flatten().map(|word| word.text);
    let mut words = words.collect::<Vec<_>>().into_iter();
    let name = words.next().unwrap_or_default();
    let Some(program) = INSPECTORS.iter().find(|inspector| inspector.name == name) else {
        return Err(CommandError::refused(format!(
            "`{name}` is not allowed. {}",
            rules()
        )));
    };
    let mut inspection = Inspection {
        program,
        options: Vec::new(),
        operands: Vec::new(),
    };
    match program.operands {
        Operands::PathsAndExpression => inspection.read_expression(words)?,
        _ => inspection.read_arguments(words)?,
    }
    inspection.settle_operands(in_wsl)?;
    Ok(inspection)
}

impl Inspection {
    /// Replaces each path of a skill's file with the path of its copy, below `copies`.
    pub(crate) fn relocate(&mut self, locations: &Locations<'_>, copies: &Path) {
        for operand in &mut self.operands {
            if let Some(copy) = locations.copy_of(operand) {
                *operand = format!("{}/{copy}", copies.display());
            }
        }
    }

    pub(crate) fn operands(&self) -> &[String] {
        &self.operands
    }

    /// Refuses a path that leads, from `start` and through any links, out of all `allowed` folders.
    pub(crate) fn check_paths(
        &self,
        start: &Path,
        allowed: &[PathBuf],
    ) -> Result<(), CommandError> {
        let allowed: Vec<_> = allowed
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let is_inside = |operand: &&String| {
            // A missing file is judged by its folder, and left for the program to report.
            let real = start
                .join(operand)
                .ancestors()
                .find_map(|path| path.canonicalize().ok());
            real.is_some_and(|real| allowed.iter().any(|folder| real.starts_with(folder)))
        };
        match self.operands.iter().find(|operand| !is_inside(operand)) {
            Some(operand) => Err(outside(operand)),
            None => Ok(()),
        }
    }

    pub(crate) fn command(&self, environment: &Environment) -> Command {
        let mut command = environment.command(self.program.name);
        command.args(self.program.forced);
        match self.program.operands {
            Operands::PathsAndExpression => command.args(&self.operands).args(&self.options),
            Operands::None | Operands::ProgramNames => {
                command.args(&self.options).args(&self.operands)
            }
            _ => command.args(&self.options).arg("--").args(&self.operands),
        };
        command
    }

    fn read_arguments(&mut self, mut words: Words) -> Result<(), CommandError> {
        while let Some(word) = words.next() {
            match word.strip_prefix('-') {
                None | Some("") => self.operands.push(word),
                Some("-") => self.operands.extend(&mut words),
                Some(long) if long.starts_with('-') => self.read_long(&word, &mut words)?,
                // `head -20`
                Some(count) if is_number(count) && is_in(self.program.valued, "-n") => {
                    self.options.extend(["-n".to_owned(), count.to_owned()]);
                }
                Some(letters) => self.read_bundle(letters, &mut words)?,
            }
        }
        Ok(())
    }

    /// Only whole names count: the program would take `--out` for `--output`.
    fn read_long(&mut self, word: &str, words: &mut Words) -> Result<(), CommandError> {
        let option = match word.split_once('=') {
            Some((name, _)) if is_in(self.program.valued, name) => word.to_owned(),
            None if is_in(self.program.switches, word) => word.to_owned(),
            _ => format!("{word}={}", self.value_of(word, words.next())?),
        };
        self.options.push(option);
        Ok(())
    }

    /// Reads `-rnA3` as `-r -n -A 3`.
    fn read_bundle(&mut self, letters: &str, words: &mut Words) -> Result<(), CommandError> {
        let mut letters = letters.chars();
        while let Some(letter) = letters.next() {
            let option = format!("-{letter}");
            if is_in(self.program.switches, &option) {
                self.options.push(option);
            } else {
                let attached =
                    Some(letters.by_ref().collect::<String>()).filter(|rest| !rest.is_empty());
                let value = self.value_of(&option, attached.or_else(|| words.next()))?;
                self.options.extend([option, value]);
            }
        }
        Ok(())
    }

    fn read_expression(&mut self, mut words: Words) -> Result<(), CommandError> {
        while let Some(word) = words.next() {
            if is_in(self.program.switches, &word) {
                self.options.push(word);
            } else if self.options.is_empty() && !word.starts_with('-') {
                self.operands.push(word);
            } else {
                let value = self.value_of(&word, words.next())?;
                self.options.extend([word, value]);
            }
        }
        if self.operands.is_empty() {
            self.operands.push(".".to_owned());
        }
        Ok(())
    }

    /// Passes `value` if `option` is allowed and takes it.
    fn value_of(&self, option: &str, value: Option<String>) -> Result<String, CommandError> {
        let Inspector {
            name,
            switches,
            valued,
            ..
        } = self.program;
        if !is_in(valued, option) {
            let allowed = format!("{switches} {valued}");
            return Err(CommandError::refused(format!(
                "read-only mode does not allow `{name} {option}`; allowed options: [{}]",
                allowed.trim()
            )));
        }
        value
            .filter(|value| is_number(value) || !is_in(COUNTS, option))
            .ok_or_else(|| CommandError::refused(format!("`{name} {option}` lacks a valid value")))
    }

    /// Leaves only operands that can be checked as paths.
    fn settle_operands(&mut self, in_wsl: bool) -> Result<(), CommandError> {
        let is_pattern =
            |option: &String| is_in("-e --files", option) || option.starts_with("--regexp=");
        match (self.program.operands, self.operands.first()) {
            (Operands::None, Some(_)) => {
                let name = self.program.name;
                return Err(CommandError::refused(format!(
                    "in read-only mode `{name}` takes no arguments"
                )));
            }
            (Operands::PatternAndPaths, Some(_)) if !self.options.iter().any(is_pattern) => {
                self.options
                    .extend(["-e".to_owned(), self.operands.remove(0)]);
            }
            _ => {}
        }
        // Windows, which checks the path, and Linux, which opens it, would read these differently.
        let is_ambiguous =
            |path: &&String| in_wsl && (path.starts_with('/') || path.contains(['\\', ':']));
        self.operands
            .iter()
            .find(is_ambiguous)
            .map_or(Ok(()), |path| Err(outside(path)))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn outside(path: &str) -> CommandError {
    CommandError::refused(format!(
        "`{path}` is outside the skills and the working folder; give `skill`, and a path \
         relative to its folder"
    ))
}
