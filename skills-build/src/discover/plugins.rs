//! Recognises plugins, as Claude Code, Codex, Cursor and others lay them out.

use std::collections::HashMap;
use std::io;

use semver::Version;
use serde_json::Value;
use skills_syntax::identifier;
use skills_syntax::source::decode_lossy;

use super::folder::{Folder, Plugin};
use super::listing::{self, Entry, Kind, find};
use crate::files::{FileDependencies, Location, paths};
use crate::limits;

#[derive(Default)]
pub(super) struct Plugins {
    /// The plugins that marketplaces have listed so far, by their folders. They need no manifest.
    listed: HashMap<String, String>,
    /// Each folder with a manifest that is not a JSON object, and the manifest's name.
    pub(super) invalid: Vec<(String, &'static str)>,
}

impl Plugins {
    /// Sets the plugin of `folder`, which holds `entries`, if it is the top of one.
    pub(super) fn enter(
        &mut self,
        folder: &mut Folder,
        entries: &[Entry],
        dependencies: &mut FileDependencies,
    ) -> io::Result<()> {
        let (path, real) = (folder.path.as_str(), &folder.real);
        let mut read = |name| {
            let json = read_json(entries, name, dependencies)?;
            if json.as_ref().is_some_and(|json| !json.is_object()) {
                self.invalid.push((path.to_owned(), name));
            }
            io::Result::Ok(json)
        };
        let manifest = read("plugin.json")?;
        let marketplace = read("marketplace.json")?.unwrap_or_default();
        for plugin in marketplace["plugins"].as_array().into_iter().flatten() {
            let from = format!("{path}/marketplace.json");
            if let (Some(source), Some(name)) = (plugin["source"].as_str(), plugin["name"].as_str())
                && let Some(folder) = paths::resolve(from.trim_start_matches('/'), source)
                // Several plugins may list the marketplace's own folder as their source.
                && folder != path
            {
                self.listed.insert(folder, name.to_owned());
            }
        }
        let is_cached = is_in_cache(real);
        let own_folder = name_above(real, usize::from(is_cached));
        let declared = manifest.as_ref().and_then(|json| json["name"].as_str());
        let name = declared
            .filter(|name| !identifier(name).is_empty())
            .or(self.listed.get(path).map(String::as_str))
            .or((manifest.is_some() || is_cached).then_some(own_folder));
        if let Some(name) = name {
            folder.plugin = Plugin {
                name: identifier(name),
                folder: path.to_owned(),
                version: version(real, manifest.as_ref()),
            };
        }
        Ok(())
    }
}

/// The names of the `entries` that are cached versions of one plugin, other than the newest.
pub(super) fn older_versions(
    entries: &[Entry],
    dependencies: &mut FileDependencies,
) -> io::Result<Vec<String>> {
    let mut versions = Vec::new();
    for entry in entries.iter().filter(|entry| entry.kind == Kind::Folder) {
        let is_commit =
            entry.name.len() >= 7 && entry.name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_commit && entry.name != "unknown" && parse_version(&entry.name).is_none() {
            continue;
        }
        let inside = listing::list(&entry.real)?;
        let manifest = read_json(&inside, "plugin.json", dependencies)?;
        let is_named_as_parent = |manifest: &Value| manifest["name"] == name_above(&entry.real, 1);
        if is_in_cache(&entry.real) || manifest.as_ref().is_some_and(is_named_as_parent) {
            // Claude Code leaves this file in a version that it has replaced.
            let is_in_use = find(&inside, ".orphaned_at", Kind::File).is_none();
            let date = dependencies.stamp(&entry.real)?.modified;
            let version = version(&entry.real, manifest.as_ref());
            versions.push((is_in_use, version, date, entry.name.clone()));
        }
    }
    let newest = versions.iter().max();
    let older = versions.iter().filter(|it| Some(*it) != newest);
    Ok(older.map(|(.., name)| name.clone()).collect())
}

pub(crate) fn parse_version(text: &str) -> Option<Version> {
    text.trim_start_matches('v').parse().ok()
}

fn version(folder: &Location, manifest: Option<&Value>) -> Option<Version> {
    parse_version(name_above(folder, 0)).or_else(|| parse_version(manifest?["version"].as_str()?))
}

/// Whether `folder` is `plugins/cache/<marketplace>/<plugin>/<version>`.
fn is_in_cache(folder: &Location) -> bool {
    name_above(folder, 3) == "cache" && name_above(folder, 4) == "plugins"
}

fn name_above(folder: &Location, levels: usize) -> &str {
    let name = folder.path.iter().nth_back(levels);
    name.and_then(|name| name.to_str()).unwrap_or_default()
}

/// The file `name` in a folder such as `.claude-plugin` among `entries`, or beside a `skills`
/// folder. It is `null` if it is not JSON.
fn read_json(
    entries: &[Entry],
    name: &str,
    dependencies: &mut FileDependencies,
) -> io::Result<Option<Value>> {
    let is_host_folder = |entry: &&Entry| {
        entry.kind == Kind::Folder && entry.name.starts_with('.') && entry.name.ends_with("-plugin")
    };
    let mut file = None;
    for folder in entries.iter().filter(is_host_folder) {
        dependencies.stamp(&folder.real)?;
        file = file.or(find(&listing::list(&folder.real)?, name, Kind::File).cloned());
    }
    let beside_skills = find(entries, "skills", Kind::Folder).and(find(entries, name, Kind::File));
    let Some(file) = file.as_ref().or(beside_skills) else {
        return Ok(None);
    };
    dependencies.stamp(&file.real)?;
    let bytes = file.real.read(limits::SKILL_FILE_BYTES)?;
    let json = serde_json::from_str(&decode_lossy(&bytes));
    Ok(Some(json.unwrap_or_default()))
}
