//! Chooses one of several copies of a skill in a root.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use semver::Version;
use skills_syntax::Diagnostic;

use super::ParsedSkill;
use crate::discover::SkillFiles;
use crate::discover::plugins::parse_version;
use crate::roots::Root;

/// The hosts whose copy is preferred, in order. Others follow by name.
const HOSTS: [&str; 4] = [".agents", ".claude", ".codex", ".cursor"];
/// Words in a path that suggest a backup. They only decide between skills of one name.
const BACKUP_WORDS: [&str; 8] = [
    "backup",
    "backups",
    "bak",
    "old",
    "copy",
    "archive",
    "archived",
    "deprecated",
];

/// Of several copies, the one that sorts first is loaded.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    is_backup: bool,
    is_packed: bool,
    /// The position and name of a host's folder, as in `.claude/skills`.
    host: Option<(usize, &'a str)>,
    version: Reverse<Option<Version>>,
    plugin_folder: &'a str,
}

impl<'a> Rank<'a> {
    fn of(skill: &'a SkillFiles, name: &str) -> Self {
        let path = skill.file.path.as_str();
        let folders = Vec::from_iter(path.split('/'));
        let is_skills = |name: &&str| matches!(*name, "skills" | "skill");
        let above_skills = &folders[..folders.iter().rposition(is_skills).unwrap_or(0)];
        let host = above_skills.iter().find(|name| name.starts_with('.'));
        let order = |host| HOSTS.iter().take_while(|known| **known != host).count();
        let version_in_path = || folders.iter().find_map(|name| parse_version(name));
        // A skill that is about backups is not one.
        let place = path.to_lowercase().replace(name, "");
        let mut words = place.split(|c: char| !c.is_alphabetic());
        Self {
            is_backup: words.any(|word| BACKUP_WORDS.contains(&word)),
            is_packed: skill.archive.is_some(),
            host: host.map(|&host| (order(host), host)),
            version: Reverse(skill.plugin.version.clone().or_else(version_in_path)),
            plugin_folder: &skill.plugin.folder,
        }
    }

    fn is_ordinary(&self) -> bool {
        !self.is_backup && !self.is_packed && self.host.is_none()
    }
}

/// The path of each copy that is not loaded, with a warning if it differs from the one that is.
/// Skills that nothing here tells apart all stay, and their shared name is reported later.
pub(crate) fn find<'a>(
    root: &Root,
    skills: &'a BTreeMap<String, ParsedSkill>,
) -> HashMap<String, Option<Diagnostic>> {
    let mut by_name: HashMap<&str, Vec<&ParsedSkill>> = HashMap::new();
    for skill in skills.values() {
        by_name.entry(skill.name()).or_default().push(skill);
    }
    let mut copies = HashMap::new();
    for (name, group) in by_name.into_iter().filter(|(_, group)| group.len() > 1) {
        let rank = |skill: &'a ParsedSkill| (Rank::of(&skill.found, name), skill);
        let mut ranked = Vec::from_iter(group.into_iter().map(rank));
        ranked.sort_by(|a, b| a.0.cmp(&b.0));
        let mut first_in_plugin = HashMap::new();
        for candidate @ (rank, skill) in &ranked {
            let plugin = &skill.found.plugin.name;
            // A host's copy of a plugin's skill is often outside the plugin's folder.
            let (best, kept) = if plugin.is_empty() && !rank.is_ordinary() {
                &ranked[0]
            } else {
                *first_in_plugin.entry(plugin).or_insert(candidate)
            };
            let (path, kept_path) = (&skill.found.file.path, &kept.found.file.path);
            let is_same = skill.has_same_content(kept);
            if best < rank || (path != kept_path && is_same && !rank.is_ordinary()) {
                let message = format!(
                    "this copy of `{name}` differs from `{}`, which is the one in use",
                    root.shown(kept_path).display()
                );
                let help = "make them equal, or list one under `exclude` in skills.yaml";
                let warning = (!is_same).then(|| root.warning(path, message, help));
                copies.insert(path.clone(), warning);
            }
        }
    }
    copies
}
