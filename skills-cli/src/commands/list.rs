use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use skills_middleware::{Skill, Snapshot};

use crate::library::LibraryArgs;
use crate::output::{BOLD, print_json, short_line};
use crate::routing::FilterArgs;

const SUMMARY_CHARS: usize = 80;

/// List the skills
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skills list --json --category office")]
pub(crate) struct Args {
    /// Print every field, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    title: &'a str,
    description: &'a str,
    category: &'a str,
    tags: Vec<&'a str>,
    triggers: Vec<&'a str>,
    version: Option<&'a str>,
    path: String,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let skills = args.filter.apply(library.load()?)?.snapshot();
    if args.json {
        let listed: Vec<_> = skills.iter().map(|skill| listed(&skills, skill)).collect();
        print_json(&listed)?;
        return Ok(ExitCode::SUCCESS);
    }
    let widths = skills.iter().map(|skill| skill.name().chars().count());
    let width = widths.max().unwrap_or(0);
    let mut out = anstream::stdout().lock();
    for skill in skills.iter() {
        let (name, summary) = (skill.name(), short_line(skill.description(), SUMMARY_CHARS));
        writeln!(out, "{BOLD}{name:width$}{BOLD:#}  {summary}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn listed<'a>(skills: &Snapshot, skill: Skill<'a>) -> Listed<'a> {
    Listed {
        name: skill.name(),
        title: skill.title(),
        description: skill.description(),
        category: skill.category(),
        tags: skill.tags().collect(),
        triggers: skill.triggers().collect(),
        version: Some(skill.version()).filter(|version| !version.is_empty()),
        path: skills.location(skill),
    }
}
