//! The flags that say which commands a model may run.

use std::path::PathBuf;

use anyhow::{Context, Result};
use skills_middleware::tools::Commands;

use crate::settings::{self, CommandMode, Settings};

#[derive(clap::Args)]
#[command(next_help_heading = "Commands that a model runs")]
pub(crate) struct CommandArgs {
    /// What the model may run [default: off]
    #[arg(long, value_enum, value_name = "MODE")]
    commands: Option<CommandMode>,
    /// A folder that commands may read and, in guarded mode, write [default: a private one]
    #[arg(long, value_name = "DIR")]
    working_folder: Option<PathBuf>,
    /// One more file or folder that commands may read; repeatable
    #[arg(long, value_name = "PATH")]
    readable: Vec<PathBuf>,
    /// Run guarded commands even where the kernel cannot confine them
    #[arg(long)]
    accept_policy_alone: bool,
    /// The shell of guarded commands [default: bash, or powershell on Windows]
    #[arg(long, value_name = "PROGRAM", value_parser = settings::program)]
    shell: Option<PathBuf>,
    /// The shell of guarded commands inside WSL [default: bash]
    #[arg(long, value_name = "PROGRAM", value_parser = settings::program)]
    wsl_shell: Option<PathBuf>,
}

impl CommandArgs {
    /// `None` when commands are off. A mode that cannot work here fails now, not at its first call.
    pub(crate) fn commands(self) -> Result<Option<Commands>> {
        let saved = Settings::saved()?;
        let mut commands = match self.commands.or(saved.commands) {
            None | Some(CommandMode::Off) => {
                // Not an error, so that a saved `off` does not stop a host's server from starting.
                if let Some(flag) = self.flag_for_commands() {
                    anstream::eprintln!("warning: {flag} has no effect while commands are off");
                }
                return Ok(None);
            }
            Some(CommandMode::ReadOnly) => Commands::read_only(),
            Some(CommandMode::Guarded) => Commands::guarded(),
        };
        commands = self.readable.into_iter().fold(commands, Commands::readable);
        if let Some(folder) = self.working_folder {
            commands = commands.working_folder(folder);
        }
        if let Some(shell) = self.shell.as_ref().or(saved.shell.as_ref()) {
            commands = commands.shell(shell);
        }
        if let Some(shell) = self.wsl_shell.as_ref().or(saved.wsl_shell.as_ref()) {
            commands = commands.wsl_shell(shell);
        }
        let commands = commands.accept_policy_alone(self.accept_policy_alone);
        commands
            .check()
            .context("cannot offer commands; see `skills mcp --help`")?;
        Ok(Some(commands))
    }

    fn flag_for_commands(&self) -> Option<&'static str> {
        let flags = [
            ("--working-folder", self.working_folder.is_some()),
            ("--readable", !self.readable.is_empty()),
            ("--accept-policy-alone", self.accept_policy_alone),
            ("--shell", self.shell.is_some()),
            ("--wsl-shell", self.wsl_shell.is_some()),
        ];
        flags
            .into_iter()
            .find_map(|(flag, is_given)| is_given.then_some(flag))
    }
}
