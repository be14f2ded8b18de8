//! The steps of one call, from the model's arguments to the command's output.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skills_sandbox::{Cancellation, Deadline, Error, Helpers, Limit, Output};

use super::call::{Call, Prepared};
use super::report;
use super::settings::Commands;
use crate::Snapshot;
use crate::tools::arguments::{check_count, check_length};
use crate::tools::{ToolError, lookup, page};

/// At four bytes a character, this is still one argument that Linux accepts.
const MAX_COMMAND: usize = 30_000;
const DEFAULT_SECONDS: usize = 30;
const MAX_SECONDS: usize = 300;

/// Run a command that a skill's instructions call for, and get its exit code, its output and the
/// files that it made. Tell the user the `location` of a file that is meant for them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunCommand {
    /// The command line.
    command: String,
    /// The skill whose files the command uses.
    skill: Option<String>,
    /// The command is stopped after this long. Default: 30.
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    timeout_seconds: Option<usize>,
}

impl RunCommand {
    pub(crate) fn run(
        self,
        skills: &Snapshot,
        commands: &Commands,
        cancellation: Cancellation,
    ) -> Result<Value, ToolError> {
        let text = self.command.as_str();
        check_length("command", text, MAX_COMMAND)?;
        let seconds = self.timeout_seconds.unwrap_or(DEFAULT_SECONDS);
        check_count("timeout_seconds", seconds, MAX_SECONDS)?;
        let deadline = Deadline::new(Duration::from_secs(seconds as u64), cancellation);
        let name = self.skill.filter(|name| !name.is_empty());
        let skill = name.map(|name| lookup::skill(skills, &name)).transpose()?;

        let workspace = commands.workspaces.get_or_create(skills)?;
        let mut call = Call::new(commands, skills, skill, &workspace)?;
        let (output, mut result) = if commands.is_read_only {
            let command = call.inspection(text)?;
            (call.sandbox.run(command, &deadline)?, json!({}))
        } else {
            let Prepared {
                command,
                before,
                held,
            } = call.script(text)?;
            let output = call.sandbox.run(command, &deadline)?;
            drop(held);
            // If the command reached the disk limit, its files are not copied to the results folder.
            let is_full = matches!(output.stopped_by, Some(Error::Limit(Limit::Disk(_))));
            let results_folder = commands.results_folder.as_deref().filter(|_| !is_full);
            (
                output,
                report::changed_files(&call, &before, results_folder),
            )
        };
        if let Some(hint) = missing_skill_file(&call, &output)
            .or(output.hint(&call.sandbox.confinement).map(Into::into))
        {
            result["hint"] = hint.into();
        }
        add_streams(&mut result, &output);

        let refusal = Helpers::refusal(&output).map(|message| Error::Refused(message.into()));
        match output.stopped_by.or(refusal) {
            Some(error) => Err(ToolError::from(error).with_partial_result(result)),
            None => {
                result["exit_code"] = output.exit_code.into();
                Ok(result)
            }
        }
    }
}

/// Advice for a script that looked for one of its skill's files in the working folder.
fn missing_skill_file(call: &Call<'_>, output: &Output) -> Option<String> {
    let skill = call
        .skill
        .filter(|_| call.working.is_some() && output.exit_code != 0)?;
    let line = output
        .stderr
        .lines()
        .find(|line| line.to_lowercase().contains("no such file"))?;
    let mut words = line
        .split([' ', '\'', '"', ':'])
        .map(|word| word.trim_start_matches("./"));
    let path = words.find(|word| skill.file(word).is_some())?;
    Some(format!(
        "Commands start in the working folder, and `{path}` is in the skill. Give it as \
         \"$SKILL_DIR/{path}\", or copy it from there first."
    ))
}

/// Adds as much of both streams as fits in one page.
fn add_streams(result: &mut Value, output: &Output) {
    let space = page::CONTENT_BYTES.saturating_sub(result.to_string().len());
    // An error message must not be crowded out by the output that came before it.
    let reserved = page::json_length(page::fit_text(&output.stderr, space / 4));
    let stdout = page::fit_text(&output.stdout, space - reserved);
    let stderr = page::fit_text(&output.stderr, space - page::json_length(stdout));
    result["truncated"] = (stdout != output.stdout || stderr != output.stderr).into();
    result["stdout"] = stdout.into();
    result["stderr"] = stderr.into();
}
