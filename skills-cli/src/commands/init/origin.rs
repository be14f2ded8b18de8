//! Where a project gets our crates from: a registry, a git repository or a checkout.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};
use toml_edit::{DocumentMut, InlineTable, Item};

#[derive(clap::Args)]
pub(super) struct OriginArgs {
    /// Take the crates from this repository [default: where this command was installed from]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take the crates from this checkout
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

impl OriginArgs {
    pub(super) fn resolve(self) -> Result<Option<Origin>> {
        let Some(path) = self.path else {
            return Ok(self.git.map(|url| Origin::with([("git", url.as_str())])));
        };
        ensure!(
            is_checkout(&path),
            "{} holds no skills-middleware crate",
            path.display()
        );
        Ok(Some(Origin::checkout(std::path::absolute(path)?)))
    }
}

#[derive(Default)]
pub(super) struct Origin {
    /// The keys that the two dependencies share.
    keys: InlineTable,
    /// The folder that holds the crates, for a dependency on a path.
    checkout: Option<PathBuf>,
}

impl Origin {
    fn with<'a>(keys: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self {
            keys: keys.into_iter().collect(),
            checkout: None,
        }
    }

    fn checkout(folder: PathBuf) -> Self {
        Self {
            checkout: Some(folder),
            ..Self::default()
        }
    }

    pub(super) fn workspace() -> Self {
        Self {
            keys: [("workspace", true)].into_iter().collect(),
            checkout: None,
        }
    }

    /// The origin of an existing dependency, whose `path` is relative to `base`.
    pub(super) fn beside(dependency: &Item, base: &Path) -> Self {
        if let Some(version) = dependency.as_str() {
            return Self::with([("version", version)]);
        }
        let text = |key| dependency.get(key)?.as_str();
        let keys = ["version", "registry", "git", "branch", "tag", "rev"];
        Self {
            checkout: text("path").and_then(|path| Some(base.join(Path::new(path).parent()?))),
            ..Self::with(keys.into_iter().filter_map(|key| Some((key, text(key)?))))
        }
    }

    pub(super) fn of_this_command() -> Self {
        let installed = installed_from().unwrap_or_default();
        if let Some((url, rev)) = installed
            .strip_prefix("git+")
            .and_then(|s| s.rsplit_once('#'))
        {
            let url = url.split_once('?').map_or(url, |(url, _branch)| url);
            return Self::with([("git", url), ("rev", rev)]);
        }
        match Path::new(env!("CARGO_MANIFEST_DIR")).parent() {
            Some(folder) if is_checkout(folder) => Self::checkout(folder.into()),
            _ => Self::with([("version", env!("CARGO_PKG_VERSION"))]),
        }
    }

    pub(super) fn dependency(&self, name: &str) -> Item {
        let mut keys = self.keys.clone();
        if let Some(folder) = &self.checkout {
            keys.insert("path", folder.join(name).display().to_string().into());
        }
        match keys.get("version").and_then(|version| version.as_str()) {
            Some(version) if keys.len() == 1 => toml_edit::value(version),
            _ => toml_edit::value(keys),
        }
    }
}

fn is_checkout(folder: &Path) -> bool {
    folder.join("skills-middleware/Cargo.toml").is_file()
}

/// The source in the record that `cargo install` keeps above `bin/`, whose keys read
/// `skills-cli 0.1.0 (git+URL#COMMIT)`.
fn installed_from() -> Option<String> {
    let record = env::current_exe()
        .ok()?
        .parent()?
        .with_file_name(".crates.toml");
    let record: DocumentMut = fs::read_to_string(record).ok()?.parse().ok()?;
    let prefix = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    let mut packages = record.get("v1")?.as_table()?.iter();
    packages.find_map(|(id, _)| Some(id.strip_prefix(prefix)?.strip_suffix(')')?.to_owned()))
}
