//! The `skills` command. Each subcommand is a few calls into the libraries.

mod audit;
mod chat;
mod client;
mod commands;
mod injection;
mod library;
mod log;
mod output;
mod progress;
mod routing;
mod running;
mod settings;
mod signals;
mod turn_log;
mod upstream;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::library::LibraryArgs;

/// glibc's allocator keeps freed buffers for each thread, which doubles the memory that the proxy's
/// large bodies take. Windows has no need of this one, which takes a C compiler to build.
#[cfg(not(windows))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  skills check                          Say what the build would say about ./skills
  skills route \"why is this query slow\" Show what a message selects, and why
  skills list -d ~/.claude/skills       List the skills in another directory";

/// Check, route, inject and serve agent skills.
#[derive(Parser)]
#[command(name = "skills", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    library: LibraryArgs,
}

fn main() -> ExitCode {
    let Cli { command, library } = Cli::try_parse()
        .unwrap_or_else(|error| commands::exit_on_usage_error(error, Cli::command()));
    let outcome = command.run(&library, Cli::command);
    log::flush();
    outcome.unwrap_or_else(output::fail)
}
