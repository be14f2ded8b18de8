//! The result of a walk.

use std::collections::HashMap;

use skills_syntax::text::folders_above;
use skills_syntax::{Diagnostic, format_of};

use super::archives::Archives;
use super::exclusion::Scope;
use super::folder::Folder;
use super::git::Repositories;
use super::listing::{Entry, Kind};
use super::options::configures_root;
use super::{Exclusions, LeftOut, Omission, SkillFiles};
use crate::files::Location;
use crate::files::paths::is_within;

/// What is under a root.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) skills: Vec<SkillFiles>,
    /// The files and folders that could not be read, and may hold skills.
    pub(super) unreadable: Vec<String>,
    /// The folders that are not part of a skill, by their paths.
    pub(super) folders: HashMap<String, (Folder, Vec<Entry>)>,
    pub(crate) archives: Archives,
    pub(crate) repositories: Repositories,
    pub(crate) exclusions: Exclusions,
    pub(crate) left_out: Vec<LeftOut>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Tree {
    /// Whether `path` is in a place that could not be read.
    pub(crate) fn is_unreadable(&self, path: &str) -> bool {
        self.unreadable.iter().any(|place| is_within(path, place))
    }

    /// The files outside every skill that `skill` gets by naming the file or folder `path`, or why
    /// that stays out. The rules are those for the skill's own files.
    pub(crate) fn shared_files(
        &mut self,
        skill: &SkillFiles,
        path: &str,
    ) -> Result<Vec<(String, Location)>, Omission> {
        let mut files = Vec::new();
        let mut folders = folders_above(path).rev().chain([""]);
        let common = folders.find(|folder| is_within(&skill.file.path, folder));
        // Naming a folder above the skill would otherwise embed the whole root.
        let start = common.filter(|_| !is_within(&skill.file.path, path));
        let mut pending = Vec::from_iter(start.map(|folder| (folder.to_owned(), Scope::default())));
        while let Some((folder, scope)) = pending.pop() {
            let Some((folder, entries)) = self.folders.get(&folder) else {
                continue;
            };
            let mut folder = folder.clone();
            if skill.is_ignored || scope.is_forced() {
                folder.ignores.leave_ignored_folder();
            }
            // Above `path`, only the entry that leads to it matters. Inside it, all do.
            let is_on_the_way = !is_within(&folder.path, path);
            let entries = if is_on_the_way {
                let below = path[folder.path.len()..].trim_start_matches('/');
                let next = below.split('/').next();
                let found = entries.binary_search_by(|entry| Some(&*entry.name).cmp(&next));
                found.map_or(&[][..], |at| &entries[at..=at])
            } else {
                entries
            };
            for entry in entries {
                let own = folder.path_of(entry);
                if format_of(&entry.name).is_some() || configures_root(&own) {
                    continue;
                }
                let verdict = self.exclusions.inside_skill(&folder, entry, scope);
                match verdict.map(|scope| (entry.kind, scope)) {
                    Ok((Kind::Folder, scope)) => pending.push((own, scope)),
                    Ok((Kind::File, _)) if is_within(&own, path) => {
                        files.push((own, entry.real.clone()))
                    }
                    Ok((Kind::Link, _))
                        if own == path || (is_on_the_way && self.folders.contains_key(&own)) =>
                    {
                        return Err(Omission::Link);
                    }
                    Err(reason) if is_on_the_way => return Err(reason),
                    _ => {}
                }
            }
        }
        Ok(files)
    }
}
