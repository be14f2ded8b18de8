//! What stays out of a skill, and what `include` makes of that.

use super::folder::Folder;
use super::listing::{Entry, Kind, holds_skill_file};
use super::options::Glob;
use super::walk::Walk;
use super::{Found, names};
use crate::{Diagnostic, Omission, secrets};

/// What the folders above an entry mean for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// Under `references` or the like, nothing is a skill.
    is_material: bool,
    /// In a folder that only `include` opened, the rest stays out for this reason.
    withheld: Option<Omission>,
}

impl Scope {
    pub(super) fn may_hold_skills(self) -> bool {
        !self.is_material && self.withheld.is_none()
    }
}

impl Walk<'_> {
    /// The scope in which an entry goes with the skill whose file is `skill`, or why it does not.
    pub(super) fn admit(
        &mut self,
        skill: &str,
        folder: &Folder,
        entry: &Entry,
        scope: Scope,
    ) -> Result<Scope, Omission> {
        let path = folder.path_of(entry);
        if self.is_excluded(&path, entry) {
            return Err(Omission::Excluded);
        }
        if let Some(reason) = firm_reason(entry) {
            return Err(reason);
        }
        let own_reason = default_reason(folder, entry);
        let scope = Scope {
            is_material: scope.is_material || names::holds_material(&entry.lower_name),
            withheld: own_reason.or(scope.withheld),
        };
        let Some(reason) = scope.withheld else {
            return Ok(scope);
        };
        // A glob that picks the skill says nothing about its hidden files, nor `*.json` about its
        // `token.json`.
        let brings_back = |Glob { pattern, .. }: &Glob| {
            !pattern.covers(skill)
                && (own_reason.is_none() || pattern.names(&path))
                && (own_reason != Some(Omission::Secret)
                    || pattern.has_part(secrets::is_suspect_name))
                && (entry.kind == Kind::Folder || pattern.covers(&path))
        };
        let glob = self.options.include.iter().position(brings_back);
        self.used_includes.insert(glob.ok_or(reason)?);
        Ok(scope)
    }

    /// Keeps only the skills that `include` matches, if it matches any.
    pub(super) fn apply_includes(&mut self) -> Result<(), Diagnostic> {
        let covers = |glob: &Glob, skill: &Found| glob.pattern.covers(&skill.file.path);
        let (mut picking, mut unused) = (Vec::new(), Vec::new());
        for (position, glob) in self.options.include.iter().enumerate() {
            if self.tree.skills.iter().any(|skill| covers(glob, skill)) {
                picking.push(glob);
            } else if !self.used_includes.contains(&position) {
                unused.push(glob.unused.clone());
            }
        }
        if !picking.is_empty() {
            let is_out = |skill: &mut Found| !picking.iter().any(|glob| covers(glob, skill));
            for skill in Vec::from_iter(self.tree.skills.extract_if(.., is_out)) {
                self.leave_out(&skill.file.path, Omission::Excluded);
            }
            unused.iter_mut().for_each(Diagnostic::allow);
        } else if let Some(error) = unused.pop() {
            // A misspelt glob must not let in every skill that it was meant to keep out.
            return Err(error);
        }
        self.tree.diagnostics.append(&mut unused);
        Ok(())
    }
}

/// Why an entry stays out whatever the options say.
fn firm_reason(entry: &Entry) -> Option<Omission> {
    if secrets::is_secret_name(&entry.lower_name) && !holds_skill_file(&entry.real) {
        Some(Omission::Secret)
    } else {
        names::is_foreign_folder(&entry.lower_name).then_some(Omission::Litter)
    }
}

/// Why an entry stays out unless `include` names it.
fn default_reason(folder: &Folder, entry: &Entry) -> Option<Omission> {
    let (name, is_folder) = (&*entry.lower_name, entry.kind == Kind::Folder);
    let is_foreign =
        || is_folder && names::is_likely_foreign_folder(name) && !holds_skill_file(&entry.real);
    if secrets::is_suspect_name(name) && !holds_skill_file(&entry.real) {
        Some(Omission::Secret)
    } else if name.starts_with('.') {
        Some(Omission::Hidden)
    } else if names::is_litter(name) || is_foreign() {
        Some(Omission::Litter)
    } else if folder.ignores.ignores(&entry.real, is_folder) {
        Some(Omission::GitIgnored)
    } else {
        None
    }
}
