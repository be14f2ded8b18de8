//! The flags that say which commands a model may run.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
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
    /// Where files that commands make outside the working folder are kept [default: ~/.local/state/skills/results]
    #[arg(long, value_name = "DIR")]
    results_folder: Option<PathBuf>,
    /// A variable for commands, which the model can read; NAME alone passes on its present value; repeatable
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable)]
    env: Vec<(String, OsString)>,
    /// The memory that one command may use, in MiB [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: Option<u32>,
    /// The processes and threads that one command may have [default: 512]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(8..))]
    process_limit: Option<u32>,
    /// What one command may write, in MiB [default: 1024]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    disk_limit: Option<u32>,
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
        let in_state = || Some(settings::state_folder()?.join("results"));
        if let Some(folder) = self.results_folder.or_else(in_state) {
            commands = commands.results_folder(folder);
        }
        for (name, value) in self.env {
            commands = commands.env(name, value);
        }
        if let Some(mebibytes) = self.memory_limit {
            commands = commands.memory_limit(u64::from(mebibytes) << 20);
        }
        if let Some(count) = self.process_limit {
            commands = commands.process_limit(count.into());
        }
        if let Some(mebibytes) = self.disk_limit {
            commands = commands.disk_limit(u64::from(mebibytes) << 20);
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
            ("--results-folder", self.results_folder.is_some()),
            ("--env", !self.env.is_empty()),
            ("--memory-limit", self.memory_limit.is_some()),
            ("--process-limit", self.process_limit.is_some()),
            ("--disk-limit", self.disk_limit.is_some()),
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

fn variable(text: &str) -> Result<(String, OsString)> {
    let (name, value) = match text.split_once('=') {
        Some((name, value)) => (name, Some(value.into())),
        None => (text, env::var_os(text)),
    };
    ensure!(!name.is_empty(), "the variable has no name");
    Ok((
        name.to_owned(),
        value.with_context(|| format!("`{name}` is not set; give NAME=VALUE"))?,
    ))
}
