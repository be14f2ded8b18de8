use std::fs;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use serde_json::json;
use skills_middleware::Skills;
use skills_middleware::tools::Tools;

use crate::library::LibraryArgs;
use crate::settings::Settings;

const EXAMPLES: &str = "\
Examples:
  skills new release-notes --description \"Write release notes from merged changes\"
  skills new writing/release-notes --format sections";

/// Add a skill to the first directory
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The skill's name, after its category if it has one
    #[arg(value_name = "[CATEGORY/]NAME")]
    name: String,
    /// What the skill does and when to use it; routing reads this
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// `folder` writes NAME/SKILL.md, and `sections` writes NAME.skill.md
    #[arg(long, default_value = "folder", value_parser = ["folder", "sections"])]
    format: String,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let (category, name) = args.name.rsplit_once('/').unwrap_or(("", &args.name));
    // Another skill's mistake is no reason to refuse this one.
    let loader = library
        .loader_over(Settings::saved()?)
        .allow_empty(true)
        .skip_invalid(true);
    let roots = loader.roots();
    let root = roots.first().context("no directory was given")?;
    let is_new = !root.exists();
    fs::create_dir_all(root).with_context(|| format!("cannot create {}", root.display()))?;

    let description = format!("Help with {}.", name.replace(['-', '_'], " "));
    let arguments = json!({
        "name": name,
        "subfolder": category,
        "format": args.format,
        "description": args.description.unwrap_or(description),
        "instructions": "Write here, step by step, what the model should do.",
    });
    let skills = Skills::load_with(loader)?;
    let output = Tools::new(skills.clone())
        .allow_write()?
        .call("create_skill", arguments);
    if let Some(reason) = output.json()["error"]["message"].as_str() {
        if is_new {
            fs::remove_dir(root)?;
        }
        bail!("{reason}");
    }
    let warnings = output.json()["warnings"].as_array().into_iter().flatten();
    for warning in warnings.filter_map(|warning| warning.as_str()) {
        anstream::eprintln!("warning: {warning}");
    }
    let skills = skills.snapshot();
    let skill = skills.get(name).context("the new skill has been removed")?;
    writeln!(io::stdout(), "created {}", skills.location(skill))?;
    Ok(ExitCode::SUCCESS)
}
