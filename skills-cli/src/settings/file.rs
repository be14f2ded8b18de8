//! The settings file.
//!
//! It is looked for in the user's configuration folder and nowhere else, so that no skills
//! directory or cloned repository can switch commands on.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use etcetera::BaseStrategy;
use skills_build::replace_file;
use toml_edit::{DocumentMut, Item, RawString, Value};

use super::{Key, Settings, name};

/// The file as it was written: an edit keeps its comments and the keys that we do not know.
pub(crate) struct SettingsFile {
    path: PathBuf,
    document: DocumentMut,
}

/// Where the command keeps what it makes, if the user has a home folder.
pub(crate) fn state_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(
        folders
            .state_dir()
            .unwrap_or_else(|| folders.data_dir())
            .join("skills"),
    )
}

impl SettingsFile {
    pub(crate) fn path() -> Result<PathBuf> {
        let folder = etcetera::choose_base_strategy()
            .context("cannot find the settings")?
            .config_dir();
        ensure!(
            folder.is_absolute(),
            "cannot find the settings: the home folder is a relative path"
        );
        Ok(folder.join("skills").join("config.toml"))
    }

    pub(crate) fn read() -> Result<Self> {
        // An account without a home, as in a container, has saved nothing.
        let Ok(path) = Self::path() else {
            return Ok(Self {
                path: PathBuf::new(),
                document: DocumentMut::new(),
            });
        };
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            text => text,
        };
        let document = text
            .map_err(anyhow::Error::from)
            .and_then(|text| Ok(text.parse()?));
        let document = document.with_context(|| {
            format!(
                "cannot read {}; repair it, or set it aside with `skills config reset`",
                path.display()
            )
        })?;
        Ok(Self { path, document })
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        for &key in Key::value_variants() {
            let Some(words) = self.words(key) else {
                continue;
            };
            settings.accept(key, &words).map_err(|problem| {
                let (key, path) = (name(key), self.path.display());
                anyhow!("invalid `{key}` in {path}: {problem}; use `skills config set` or `skills config reset {key}`")
            })?;
        }
        Ok(settings)
    }

    /// The saved value, as it would be typed.
    pub(crate) fn words(&self, key: Key) -> Option<Vec<String>> {
        self.document.get(&name(key)).map(words)
    }

    pub(crate) fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        self.document
            .iter()
            .map(|(key, _)| key)
            .filter(|key| Key::from_str(key, false).is_err())
    }

    pub(crate) fn set(key: Key, mut value: Value) -> Result<()> {
        Self::edit(|document| {
            let item = &mut document[&name(key)];
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        })
    }

    pub(crate) fn reset(keys: &[Key]) -> Result<()> {
        Self::edit(|document| {
            keys.iter().for_each(|&key| remove(document, &name(key)));
        })
    }

    /// Moves the file to a name that is not yet taken, and returns that.
    pub(crate) fn set_aside() -> Result<PathBuf> {
        let path = Self::path()?;
        let _lock = lock(&path)?;
        let mut names =
            (1..).map(|number: u32| path.with_extension(format!("toml.broken-{number}")));
        let aside = names
            .find(|name| !name.exists())
            .context("no name is free")?;
        fs::rename(&path, &aside).with_context(|| format!("cannot move {}", path.display()))?;
        Ok(aside)
    }

    fn edit(change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let path = Self::path()?;
        let _lock = lock(&path)?;
        let mut document = Self::read()?.document;
        change(&mut document);
        replace_file(&path, |file| {
            file.write_all(document.to_string().as_bytes())?;
            file.sync_all()
        })
        .with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Settings {
    /// Read once, so that all parts of a command see one version of the file.
    pub(crate) fn saved() -> Result<&'static Self> {
        static SAVED: OnceLock<Settings> = OnceLock::new();
        if let Some(saved) = SAVED.get() {
            return Ok(saved);
        }
        let read = SettingsFile::read()?.settings()?;
        Ok(SAVED.get_or_init(|| read))
    }
}

/// A value as it would be typed, so that the file and the command line share one parser.
fn words(item: &Item) -> Vec<String> {
    let word = |value: &Value| match value {
        Value::String(text) => text.value().clone(),
        other => other.clone().decorated("", "").to_string(),
    };
    match item.as_value() {
        Some(Value::Array(values)) => values.iter().map(word).collect(),
        value => value.map(word).into_iter().collect(),
    }
}

/// Keeps other writers waiting, so that none undoes another's change.
fn lock(path: &Path) -> Result<File> {
    let locked = || -> std::io::Result<File> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = File::create(path.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    };
    locked().with_context(|| format!("cannot write {}", path.display()))
}

/// Removes `key`, and keeps the comments above it and on its line.
fn remove(document: &mut DocumentMut, key: &str) {
    let position = document.iter().position(|(saved, _)| saved == key);
    let (Some(position), Some((key, item))) = (position, document.remove_entry(key)) else {
        return;
    };
    let text = |raw: Option<&RawString>| {
        raw.and_then(RawString::as_str)
            .unwrap_or_default()
            .to_owned()
    };
    let mut comments = text(key.leaf_decor().prefix());
    let on_its_line = text(item.as_value().and_then(|value| value.decor().suffix()));
    if on_its_line.contains('#') {
        comments += &format!("{}\n", on_its_line.trim());
    }
    let next = document.iter_mut().nth(position).map(|(mut key, item)| {
        let decor = match item {
            Item::Table(table) => table.decor_mut(),
            _ => key.leaf_decor_mut(),
        };
        decor.set_prefix(comments.clone() + &text(decor.prefix()));
    });
    if next.is_none() {
        let trailing = comments + &text(Some(document.trailing()));
        document.set_trailing(trailing);
    }
}
