//! The flags that choose the skills and how they are routed.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use skills_build::WslPath;
use skills_middleware::{Filter, IntoRoots, LoadError, Loader, Skills};

use crate::progress;
use crate::settings::{DEFAULT_ROOT, Settings, confidence, distribution};

#[derive(clap::Args)]
#[command(next_help_heading = "Library")]
pub(crate) struct LibraryArgs {
    /// A directory of skills; repeat it for several, and the first that has a name wins [default: skills]
    #[arg(short, long = "dir", value_name = "DIR", global = true)]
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
    /// The confidence, from 0 to 1, that a skill needs [default: 0.4]
    #[arg(long, value_name = "NUMBER", global = true, value_parser = confidence)]
    min_confidence: Option<f32>,
    /// Select a skill only when a message names it as $name
    #[arg(long, global = true)]
    mentions_only: bool,
    /// The distribution of directories written as WSL:/path
    #[arg(long, value_name = "NAME", global = true, value_parser = distribution, hide = !cfg!(windows))]
    wsl_distribution: Option<String>,
}

impl LibraryArgs {
    /// From the flags alone, as a build would load the skills.
    pub(crate) fn loader(&self) -> Loader {
        self.loader_over(&Settings::default())
    }

    /// From the flags and, where they are silent, the saved settings.
    pub(crate) fn loader_over(&self, saved: &Settings) -> Loader {
        let roots = match (&self.dirs[..], &saved.roots[..]) {
            ([], []) => DEFAULT_ROOT.into_roots(),
            ([], roots) => roots.to_vec(),
            (dirs, _) => dirs.iter().flat_map(|dir| split(dir)).collect(),
        };
        let distribution = self
            .wsl_distribution
            .as_ref()
            .or(saved.wsl_distribution.as_ref());
        let place = |root: PathBuf| match (WslPath::parse(&root), distribution) {
            (Some(path), Some(distribution)) => path.or_in(distribution).to_root(),
            _ => root,
        };
        Loader::new(roots.into_iter().map(place).collect::<Vec<_>>())
            .skip_invalid(self.skip_invalid)
    }

    pub(crate) fn load(&self) -> Result<Skills> {
        self.open(Skills::load_with)
    }

    pub(crate) fn watch(&self) -> Result<Skills> {
        self.open(Skills::watch_with)
    }

    fn open(&self, read: fn(Loader) -> Result<Skills, LoadError>) -> Result<Skills> {
        let saved = Settings::saved()?;
        let skills = progress::show("reading skills", || read(self.loader_over(saved)))?;
        let has_any = |skills: &Skills| skills.snapshot().iter().next().is_some();
        let chosen = self.configure(skills.clone(), saved);
        ensure!(
            has_any(&chosen) || !has_any(&skills),
            "--tag and --category leave no skill; `skills list --json` shows each skill's"
        );
        Ok(chosen)
    }

    fn configure(&self, mut skills: Skills, saved: &Settings) -> Skills {
        if !self.tags.is_empty() {
            skills = skills.filter(Filter::tags(&self.tags));
        }
        if !self.categories.is_empty() {
            skills = skills.filter(Filter::categories(&self.categories));
        }
        if let Some(count) = self.max_skills.or(saved.max_skills) {
            skills = skills.max_skills(count);
        }
        if let Some(confidence) = self.min_confidence.or(saved.min_confidence) {
            skills = skills.min_confidence(confidence);
        }
        skills.mentions_only(self.mentions_only)
    }
}

/// `-d "a;b"` is two directories.
fn split(dir: &Path) -> Vec<PathBuf> {
    dir.to_str()
        .map_or_else(|| dir.into_roots(), IntoRoots::into_roots)
}
