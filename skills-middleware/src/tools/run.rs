//! `run_command`: its arguments. [`Commands`] decides what may run, and confines it.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Commands;
use super::deadline::Deadline;
use super::lookup::{self, MAX_NAME};
use super::output::Failure;
use crate::Snapshot;

const MAX_COMMAND: usize = 8_000;
const DEFAULT_SECONDS: u64 = 30;
const MAX_SECONDS: u64 = 300;

/// Run a command that a skill's instructions call for, and get its exit code and output.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RunCommand {
    /// The command line.
    #[schemars(length(max = MAX_COMMAND))]
    command: String,
    /// The skill whose files the command uses.
    #[schemars(length(max = MAX_NAME))]
    skill: Option<String>,
    /// The command is stopped after this long. Default: 30.
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    timeout_seconds: Option<u64>,
}

impl RunCommand {
    pub(super) fn run(self, skills: &Snapshot, commands: &Commands) -> Result<Value, Failure> {
        let seconds = self.timeout_seconds.unwrap_or(DEFAULT_SECONDS);
        let deadline = Deadline::after(Duration::from_secs(seconds));
        let name = self.skill.filter(|name| !name.is_empty());
        let skill = name
            .map(|name| lookup::skill(skills, &name, deadline))
            .transpose()?;
        match commands.run(skills, skill, &self.command, deadline) {
            Ok(output) => Ok(json!(output)),
            Err(error) => Err(Failure::new(error.code(), error.to_string())),
        }
    }
}
