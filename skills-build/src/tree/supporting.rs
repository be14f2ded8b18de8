//! The part of the walk that is inside a skill: its supporting files, and further skills.

use std::path::{Path, PathBuf};

use skills_core::Format;

use super::listing::{self, Entry, Kind};
use super::search::main_file;
use super::walk::{Folder, Walk};
use super::{File, Found, names, options};
use crate::parse::{self, format_of};
use crate::{Diagnostic, Reason, limits, secrets, source};

/// A skill whose files are being gathered.
struct Gathering {
    found: Found,
    /// The length of the skill's folder in a path from the root.
    prefix: usize,
    bytes: u64,
    /// Each link's path and target, to be settled once the real files are known.
    links: Vec<(String, PathBuf)>,
}

/// What the folders above an entry mean for it.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// Under `references` or the like, nothing is a skill.
    is_material: bool,
    /// In a folder that only `include` opened, the rest stays out for this reason.
    withheld: Option<Reason>,
}

impl Walk<'_> {
    pub(super) fn take_folder_skill(
        &mut self,
        mut folder: Folder,
        main: &Entry,
        entries: &[Entry],
    ) {
        let path = folder.path_of(main);
        if self.is_excluded(&path, main) {
            return self.leave_out(&path, Reason::Excluded);
        }
        let Some(file) = self.skill_file(&folder, main) else {
            return;
        };
        folder.ignores = folder.ignores.unless_ignored(&main.real, false);
        let mut skill = Gathering {
            prefix: path.len() - main.name.len(),
            found: Found::new(file, &folder.name),
            bytes: 0,
            links: Vec::new(),
        };
        let mut others = entries.iter().filter(|entry| entry.name != main.name);
        if let Some(twin) = others
            .clone()
            .find(|entry| entry.lower_name == main.lower_name)
        {
            self.warn(
                &folder.path_of(twin),
                format!("`{}` beside this file is the skill", main.name),
                "keep one of the two",
            );
        }
        let gathered =
            others.try_for_each(|entry| self.gather(&mut skill, &folder, entry, Scope::default()));
        skill.found.fault = gathered.and_then(|()| self.settle_links(&mut skill)).err();
        if skill.found.fault.is_some() {
            skill.found.supporting.clear();
        }
        skill.found.supporting.sort_by(|a, b| a.path.cmp(&b.path));
        self.tree.skills.push(skill.found);
    }

    fn gather(
        &mut self,
        skill: &mut Gathering,
        folder: &Folder,
        entry: &Entry,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let path = folder.path_of(entry);
        if path == options::FILE_NAME {
            return Ok(());
        }
        let scope = match self.admit(skill, folder, entry, &path, scope) {
            Ok(scope) => scope,
            Err(reason) => {
                skill.leave_out(&path, reason);
                return Ok(());
            }
        };
        let is_sections = format_of(&entry.name) == Some(Format::Sections);
        match entry.kind {
            Kind::Folder => return self.gather_folder(skill, folder.child(entry), scope),
            _ if is_sections && self.is_own_skill(&path, &entry.real, scope) => {
                self.take_file_skill(folder, entry)
            }
            Kind::Link => self.gather_link(skill, folder, entry, scope),
            Kind::Special => skill.leave_out(&path, Reason::Special),
            Kind::File => {
                let file = self.file(path, &entry.real)?;
                self.add(skill, file)?;
            }
        }
        Ok(())
    }

    /// The scope in which an entry is taken, or why it is not.
    fn admit(
        &mut self,
        skill: &Gathering,
        folder: &Folder,
        entry: &Entry,
        path: &str,
        scope: Scope,
    ) -> Result<Scope, Reason> {
        let (name, is_folder) = (&*entry.lower_name, entry.kind == Kind::Folder);
        if self.is_excluded(path, entry) {
            return Err(Reason::Excluded);
        }
        if secrets::is_secret_name(name) && !(is_folder && holds_skill_file(&entry.real)) {
            return Err(Reason::Secret);
        }
        if names::is_foreign_folder(name) {
            return Err(Reason::Litter);
        }
        let own = default_reason(folder, entry);
        let scope = Scope {
            is_material: scope.is_material || names::holds_material(name),
            withheld: own.or(scope.withheld),
        };
        let Some(reason) = scope.withheld else {
            return Ok(scope);
        };
        let brings_back = |glob: &options::Glob| {
            !glob.pattern.covers(&skill.found.file.path, false)
                && (own.is_none() || glob.pattern.names(path))
                && (is_folder || glob.pattern.covers(path, false))
        };
        self.used_includes.insert(
            self.options
                .include
                .iter()
                .position(brings_back)
                .ok_or(reason)?,
        );
        Ok(scope)
    }

    fn gather_folder(
        &mut self,
        skill: &mut Gathering,
        mut folder: Folder,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let Some(entries) = self.open(&mut folder)? else {
            skill.leave_out(&folder.path, Reason::Litter);
            return Ok(());
        };
        match main_file(&entries) {
            Some(main) if self.is_own_skill(&folder.path_of(main), &main.real, scope) => {
                if self.visited.insert(folder.real.clone()) {
                    self.take_folder_skill(folder, main, &entries);
                }
                Ok(())
            }
            _ => entries
                .iter()
                .try_for_each(|entry| self.gather(skill, &folder, entry, scope)),
        }
    }

    fn gather_link(&mut self, skill: &mut Gathering, folder: &Folder, link: &Entry, scope: Scope) {
        let path = folder.path_of(link);
        let Ok((target, is_folder)) = self.resolve(link) else {
            return skill.leave_out(&path, Reason::Link);
        };
        let entries = if is_folder {
            listing::list(&target).unwrap_or_default()
        } else {
            Vec::new()
        };
        match main_file(&entries) {
            Some(main)
                if self.is_own_skill(&format!("{path}/{}", main.name), &main.real, scope) =>
            {
                self.follow(folder, link, target)
            }
            _ => skill.links.push((path, target)),
        }
    }

    /// Gives each link the files that are embedded anyway at its target, so that no link can bring
    /// in anything more, whether from outside the folder or from what stays out of it.
    fn settle_links(&self, skill: &mut Gathering) -> Result<(), Diagnostic> {
        if skill.links.is_empty() {
            return Ok(());
        }
        let mut real_files = skill.found.supporting.clone();
        real_files.sort_by(|a, b| a.real.cmp(&b.real));
        for (path, target) in std::mem::take(&mut skill.links) {
            let count = skill.found.supporting.len();
            for file in &real_files[real_files.partition_point(|file| file.real < target)..] {
                let Ok(rest) = file.real.strip_prefix(&target) else {
                    break;
                };
                let path = rest.iter().fold(path.clone(), |path, part| {
                    format!("{path}/{}", part.display())
                });
                self.add(
                    skill,
                    File {
                        path,
                        ..file.clone()
                    },
                )?;
            }
            if skill.found.supporting.len() == count {
                skill.leave_out(&path, Reason::Link);
            }
        }
        Ok(())
    }

    /// Adds a file whose path is still relative to the root.
    fn add(&self, skill: &mut Gathering, mut file: File) -> Result<(), Diagnostic> {
        skill.bytes = skill.bytes.saturating_add(file.stamp.length);
        let limit = if skill.found.supporting.len() == limits::SUPPORTING_FILES {
            "4,096 files"
        } else if skill.bytes > limits::SUPPORTING_BYTES {
            "64 MiB"
        } else {
            file.path.drain(..skill.prefix);
            skill.found.supporting.push(file);
            return Ok(());
        };
        let message = format!(
            "the skill's supporting files pass the limit of {limit} at `{}`",
            &file.path[skill.prefix..]
        );
        Err(
            Diagnostic::error(self.root.shown(&skill.found.file.path), message)
                .with_help("list what the skill can do without under `exclude` in skills.yaml"),
        )
    }

    /// Whether a skill file inside a skill is a skill too, rather than a supporting file.
    fn is_own_skill(&mut self, path: &str, real: &Path, scope: Scope) -> bool {
        if scope.is_material || scope.withheld.is_some() {
            return false;
        }
        let Ok(bytes) = self
            .seen
            .stat(real)
            .and_then(|_| source::read(real, limits::SKILL_FILE_BYTES))
        else {
            // Taken for a skill, it gets the error that it deserves.
            return true;
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let is_half_saved =
            || (self.was_skill)(path) && parse::parse(path.as_ref(), &text).is_err();
        parse::declares_a_skill(&text) || is_half_saved()
    }
}

impl Gathering {
    fn leave_out(&mut self, path: &str, reason: Reason) {
        self.found
            .left_out
            .push((path[self.prefix..].to_owned(), reason));
    }
}

/// Why an entry stays out unless `include` names it.
fn default_reason(folder: &Folder, entry: &Entry) -> Option<Reason> {
    let (name, is_folder) = (&*entry.lower_name, entry.kind == Kind::Folder);
    if name.starts_with('.') {
        Some(Reason::Hidden)
    } else if names::is_litter(name)
        || (is_folder && names::is_likely_foreign_folder(name) && !holds_skill_file(&entry.real))
    {
        Some(Reason::Litter)
    } else if secrets::is_suspect_name(name) && !(is_folder && holds_skill_file(&entry.real)) {
        Some(Reason::Secret)
    } else {
        folder
            .ignores
            .ignores(&entry.real, is_folder)
            .then_some(Reason::GitIgnored)
    }
}

fn holds_skill_file(folder: &Path) -> bool {
    listing::list(folder).is_ok_and(|entries| main_file(&entries).is_some())
}
