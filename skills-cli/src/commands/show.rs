use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::library::{self, LibraryArgs};
use crate::routing::FilterArgs;

/// Print a skill's instructions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skills show code-review")]
pub(crate) struct Args {
    /// The skill's name, or its folder's
    name: String,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let skills = args.filter.apply(library.load()?)?.snapshot();
    let skill = library::skill(&skills, &args.name)?;
    writeln!(io::stdout(), "{}", skill.instructions())?;
    Ok(ExitCode::SUCCESS)
}
