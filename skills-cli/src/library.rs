//! The flags that choose the skills and how they are routed.

use std::path::PathBuf;

use anyhow::Result;
use skills_middleware::{Filter, Loader, Skills};

#[derive(clap::Args)]
#[command(next_help_heading = "Library")]
pub(crate) struct LibraryArgs {
    /// A directory of skills; repeat it for several, and the first that has a name wins
    #[arg(
        short,
        long = "dir",
        value_name = "DIR",
        global = true,
        default_value = "skills"
    )]
    dirs: Vec<PathBuf>,
    /// Report and skip invalid skills instead of failing
    #[arg(long, global = true)]
    skip_invalid: bool,
    /// Use only the skills with this tag; repeatable
    #[arg(long = "tag", value_name = "TAG", global = true)]
    tags: Vec<String>,
    /// Use only the skills in or below this folder; repeatable
    #[arg(long = "category", value_name = "FOLDER", global = true)]
    categories: Vec<String>,
    /// The most skills for one message [default: 3]
    #[arg(long, value_name = "COUNT", global = true)]
    max_skills: Option<usize>,
    /// The confidence, from 0 to 1, that a skill needs
    #[arg(long, value_name = "NUMBER", global = true, value_parser = confidence)]
    min_confidence: Option<f32>,
    /// Select a skill only when a message names it as $name
    #[arg(long, global = true)]
    mentions_only: bool,
}

impl LibraryArgs {
    pub(crate) fn loader(&self) -> Loader {
        Loader::new(self.dirs.clone()).skip_invalid(self.skip_invalid)
    }

    pub(crate) fn load(&self) -> Result<Skills> {
        Ok(self.configure(Skills::load_with(self.loader())?))
    }

    pub(crate) fn watch(&self) -> Result<Skills> {
        Ok(self.configure(Skills::watch_with(self.loader())?))
    }

    fn configure(&self, mut skills: Skills) -> Skills {
        if !self.tags.is_empty() {
            skills = skills.filter(Filter::tags(&self.tags));
        }
        if !self.categories.is_empty() {
            skills = skills.filter(Filter::categories(&self.categories));
        }
        if let Some(count) = self.max_skills {
            skills = skills.max_skills(count);
        }
        if let Some(confidence) = self.min_confidence {
            skills = skills.min_confidence(confidence);
        }
        skills.automatic_routing(!self.mentions_only)
    }
}

fn confidence(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok().filter(|n| (0.0..=1.0).contains(n));
    number.ok_or("expected a number from 0 to 1")
}
