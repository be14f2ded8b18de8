use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::library::LibraryArgs;

/// Print a skill's instructions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skills show code-review")]
pub(crate) struct Args {
    /// The skill's name, or its folder's
    name: String,
}

pub(crate) fn run(Args { name }: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let skills = library.load()?.snapshot();
    let unknown = || format!("there is no skill named `{name}`; `skills list` shows the names");
    let skill = skills.get(&name).with_context(unknown)?;
    writeln!(io::stdout(), "{}", skill.instructions())?;
    Ok(ExitCode::SUCCESS)
}
