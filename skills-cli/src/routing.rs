//! The flags that narrow the library and set the router, for the commands that they affect.

use anyhow::{Result, ensure};
use skills_middleware::{Filter, Skills};

use crate::library::Library;
use crate::settings::{Settings, confidence, max_skills};

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
pub(crate) struct FilterArgs {
    /// Use only the skills with this tag; repeatable
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Use only the skills in or below this folder; repeatable
    #[arg(long = "category", value_name = "FOLDER")]
    categories: Vec<String>,
}

impl FilterArgs {
    pub(crate) fn apply(&self, library: Library) -> Result<Skills> {
        let mut skills = library.skills.clone();
        if !self.tags.is_empty() {
            skills = skills.filter(Filter::tags(&self.tags));
        }
        if !self.categories.is_empty() {
            skills = skills.filter(Filter::categories(&self.categories));
        }
        let has_any = |skills: &Skills| skills.snapshot().iter().next().is_some();
        if !has_any(&skills) && has_any(&library.skills) {
            let problem =
                "--tag and --category leave no skill; `skills list --json` shows each skill's";
            // A new tenant has yet to write its first skill.
            ensure!(library.is_watched, problem);
            anstream::eprintln!("warning: {problem}");
        }
        Ok(skills)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Routing")]
pub(crate) struct RoutingArgs {
    /// The most skills for one message, up to 10 [default: 3]
    #[arg(long, value_name = "COUNT", value_parser = max_skills)]
    max_skills: Option<u8>,
    /// The confidence, from 0 to 1, that a skill needs [default: 0.4]
    #[arg(long, value_name = "NUMBER", value_parser = confidence)]
    min_confidence: Option<f32>,
    /// Select a skill only when a message names it as $name
    #[arg(long)]
    mentions_only: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl RoutingArgs {
    pub(crate) fn apply(&self, library: Library) -> Result<Skills> {
        let saved = Settings::saved()?;
        let mut skills = self.filter.apply(library)?;
        if let Some(count) = self.max_skills.map(usize::from).or(saved.max_skills) {
            skills = skills.max_skills(count);
        }
        if let Some(confidence) = self.min_confidence.or(saved.min_confidence) {
            skills = skills.min_confidence(confidence);
        }
        Ok(skills.mentions_only(self.mentions_only))
    }
}
