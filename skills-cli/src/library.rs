//! The flags that say where the skills are, which go with every command.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use skills_build::{WslPath, suggest_skill};
use skills_middleware::{IntoRoots, LoadError, Loader, Skill, Skills, Snapshot};

use crate::progress;
use crate::settings::{DEFAULT_ROOT, Settings, distribution};

/// Where other hosts keep a user's skills. The first that has a name wins.
const OWN_FOLDERS: [&str; 3] = ["~/.agents/skills", "~/.claude/skills", "~/.lmstudio/skills"];

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Library")]
pub(crate) struct LibraryArgs {
    /// A directory or archive of skills; repeat it for several, and the first that has a name wins [default: skills, or else ~/.agents/skills and the like]
    #[arg(short, long = "dir", value_name = "DIR", global = true)]
    dirs: Vec<PathBuf>,
    /// Report and skip invalid skills instead of failing
    #[arg(long, global = true)]
    skip_invalid: bool,
    /// The distribution of directories written as WSL:/path
    #[arg(long, value_name = "NAME", global = true, value_parser = distribution, hide = !cfg!(windows))]
    wsl_distribution: Option<String>,
}

/// The skills, before any filter.
pub(crate) struct Library {
    pub(crate) skills: Skills,
    /// Whether edits are followed, so that more skills may be added.
    pub(crate) is_watched: bool,
}

impl LibraryArgs {
    /// From the flags alone, as a build would load the skills.
    pub(crate) fn loader(&self) -> Loader {
        self.loader_over(&Settings::default())
    }

    /// The same flags, with `dirs` after any that were given.
    pub(crate) fn with_dirs(&self, dirs: &[PathBuf]) -> Self {
        Self {
            dirs: [&self.dirs, dirs].concat(),
            ..self.clone()
        }
    }

    /// Whether a flag or a saved setting says where the skills are.
    pub(crate) fn names_roots(&self, saved: &Settings) -> bool {
        !self.dirs.is_empty() || !saved.roots.is_empty()
    }

    /// If nothing says where the skills are, uses the user's own folders, and says so.
    pub(crate) fn or_own_folders(&self, saved: &Settings) -> Self {
        if self.names_roots(saved) || Path::new(DEFAULT_ROOT).symlink_metadata().is_ok() {
            return self.clone();
        }
        let exists = |folder: &&str| Loader::new(*folder).roots()[0].is_dir();
        let found = Vec::from_iter(OWN_FOLDERS.into_iter().filter(exists));
        if !found.is_empty() {
            anstream::eprintln!(
                "note: there is no `{DEFAULT_ROOT}` here, so using {}; `-d DIR` names others",
                found.join(", ")
            );
        }
        self.with_dirs(&found.into_roots())
    }

    /// From the flags and, for those that are not given, the saved settings.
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

    pub(crate) fn load(&self) -> Result<Library> {
        self.or_own_folders(Settings::saved()?).load_to_write()
    }

    /// Never falls back to the user's own folders.
    pub(crate) fn load_to_write(&self) -> Result<Library> {
        Ok(Library {
            skills: self.open(Skills::load_with)?,
            is_watched: false,
        })
    }

    /// A command that may write never falls back to the user's own folders.
    pub(crate) fn watch(&self, may_write: bool) -> Result<Library> {
        let library = if may_write {
            self
        } else {
            &self.or_own_folders(Settings::saved()?)
        };
        Ok(Library {
            skills: library.open(Skills::watch_with)?,
            is_watched: true,
        })
    }

    fn open(&self, read: fn(Loader) -> Result<Skills, LoadError>) -> Result<Skills> {
        let loader = self.loader_over(Settings::saved()?);
        Ok(progress::show("reading skills", || read(loader))?)
    }
}

/// The skill of that name or folder, or an error that suggests one.
pub(crate) fn skill<'a>(skills: &'a Snapshot, name: &str) -> Result<Skill<'a>> {
    skills.get(name).with_context(|| {
        let names: Vec<_> = skills.iter().map(|skill| skill.name()).collect();
        format!(
            "there is no skill named `{name}`; {}",
            suggest_skill(name, &names)
        )
    })
}

/// `-d "a;b"` is two directories.
fn split(dir: &Path) -> Vec<PathBuf> {
    dir.to_str()
        .map_or_else(|| dir.into_roots(), IntoRoots::into_roots)
}
