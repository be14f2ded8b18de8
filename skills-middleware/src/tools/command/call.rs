//! Prepares one command: its text, its copies of skills and its sandbox.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use skills_build::WslPath;
use skills_core::Skill;
use skills_sandbox::policy::guarded::{self, Exposure, FileChanges};
use skills_sandbox::policy::read_only::Inspection;
use skills_sandbox::{Access, Confinement, Environment, Error, Sandbox, Script};
use tempfile::NamedTempFile;

use super::copies::Copies;
use super::listing::Listing;
use super::loans::Loan;
use super::locations::Locations;
use super::paths::{Edit, Paths};
use super::settings::Commands;
use super::workspace::Workspace;
use super::{browsing, packages};
use crate::Snapshot;

pub(super) struct Call<'a> {
    commands: &'a Commands,
    skills: &'a Snapshot,
    pub(super) skill: Option<Skill<'a>>,
    pub(super) workspace: &'a Workspace,
    pub(super) copies: Arc<Copies>,
    /// The working folder, if the command starts there.
    pub(super) working: Option<PathBuf>,
    pub(super) sandbox: Sandbox,
    /// The copies of the skills that the command names.
    used: Vec<PathBuf>,
}

/// A guarded command, and the files that must exist until it ends.
pub(super) struct Prepared {
    pub(super) command: Command,
    pub(super) before: Listing,
    pub(super) held: (Vec<Arc<Loan>>, Option<NamedTempFile>),
}

impl<'a> Call<'a> {
    pub(super) fn new(
        commands: &'a Commands,
        skills: &'a Snapshot,
        skill: Option<Skill<'a>>,
        workspace: &'a Workspace,
    ) -> Result<Self, Error> {
        let distribution = skill
            .and_then(|skill| wsl_distribution(skills.root(skill)?))
            .or_else(|| commands.wsl_distribution.clone());
        let confinement = commands.confinement(distribution)?;
        let copies = workspace
            .copies(skills.fingerprint())
            .map_err(|cause| Error::io("make a private folder", &cause))?;
        let copy = skill.map(|skill| copies.path_of(skill));

        let mut environment = Environment::new(&workspace.home(), &workspace.temporary());
        environment.set_folder("SKILLS_DIR", &copies.listed());
        if let Some(copy) = &copy {
            environment.set_folder("SKILL_DIR", copy);
            environment.set_folder("CLAUDE_SKILL_DIR", copy);
        }
        for (name, value) in &commands.variables {
            environment.set(name, value);
        }

        let working = commands.absolute_working_folder()?;
        let output_folder = working.clone().unwrap_or_else(|| copies.listed());
        let mut access = Access {
            read: commands.readable_paths()?,
            ..Access::default()
        };
        access.read.extend([copies.listed(), output_folder.clone()]);
        if !commands.is_read_only {
            access.read.push(workspace.helpers.folder().to_owned());
            access.read.extend(workspace.results().saved_in.clone());
            access.write = vec![output_folder, workspace.home()];
            access.protected = skills.roots().to_vec();
            access.temporary = Some(workspace.temporary());
        }
        // A guarded command starts in the working folder, so that what it writes lands there.
        let working = working.filter(|_| skill.is_none() || !commands.is_read_only);
        let start = working.clone().or(copy).unwrap_or_else(|| copies.listed());
        let sandbox = Sandbox {
            start,
            access,
            environment,
            confinement,
            limits: commands.limits,
        };
        Ok(Self {
            commands,
            skills,
            skill,
            workspace,
            copies,
            working,
            sandbox,
            used: Vec::new(),
        })
    }

    /// The command for `text` in read-only mode.
    pub(super) fn inspection(&mut self, text: &str) -> Result<Command, Error> {
        let mut inspection = Inspection::parse(text)?;
        let paths = inspection.paths_mut().iter().map(String::as_str);
        let locations = self.locations(paths);
        let mut needed = locations.named.clone();
        if let Confinement::Wsl(_) = self.sandbox.confinement {
            inspection.check_portable()?;
        } else {
            for path in inspection.paths_mut() {
                if let Some(location) = locations.find(path) {
                    needed.push(location.skill);
                    *path = self
                        .copies
                        .path_of(location.skill)
                        .join(location.inside)
                        .display()
                        .to_string();
                }
            }
        }
        let sees_all =
            self.working.is_none() && browsing::may_list(&Script::parse(text)?, self.skills);
        self.unpack(needed, sees_all)?;
        inspection.check_inside(&self.sandbox.start, &self.sandbox.access.read)?;
        Ok(inspection.command())
    }

    /// The command for `text` in guarded mode.
    pub(super) fn script(&mut self, text: &str) -> Result<Prepared, Error> {
        let shell = match self.sandbox.confinement {
            Confinement::Wsl(_) => self.commands.wsl_shell.clone(),
            _ => self.commands.shell.clone().unwrap_or_default(),
        };
        let script = shell.parse(text)?;
        let exposure = self.commands.exposure(&self.sandbox.confinement);
        let changes = guarded::check(&script, exposure)?;
        let targets = script.redirections.iter().map(|it| &it.target);
        let words = script.commands.iter().flatten().chain(targets);
        let locations = self.locations(words.map(|word| word.text.as_str()));
        let mut paths = Paths::find(text, &script, &shell, &locations);
        let mut edits = std::mem::take(&mut paths.edits);
        let sees_all = text.contains("SKILLS_DIR")
            || (self.working.is_none() && browsing::may_list(&script, self.skills));
        self.unpack(paths.skills.clone(), sees_all)?;
        self.add_search_paths(self.skill.or(paths.script_owner));

        let before = self.list_writable();
        self.sandbox.access.sockets = before.sockets();
        let mut protected = None;
        if exposure == Exposure::WorkingFolder {
            protected = self.protect_users_files(&changes, &before, &mut edits)?;
        }
        let mut loans = Vec::new();
        if let (Some(skill), Some(working)) = (self.skill, &self.working) {
            for (path, bytes) in skill.files() {
                if paths.may_open(text, path) && !locations.is_in_working_folder(path) {
                    // If this fails, the command itself reports the missing file.
                    loans.extend(self.workspace.loans.lend(working, Path::new(path), bytes));
                }
            }
        }

        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = text.to_owned();
        for (span, replacement) in edits.into_iter().rev() {
            text.replace_range(span, &replacement);
        }
        Ok(Prepared {
            command: shell.command(&text),
            before,
            held: (loans, protected),
        })
    }

    /// What the command can write, without the copies of skills that it does not name.
    pub(super) fn list_writable(&self) -> Listing {
        let mut listing = Listing::default();
        let listed = self.copies.listed();
        let is_ignored = |folder: &Path, name: &OsStr| {
            let is_used = |copy: &PathBuf| copy.file_name() == Some(name);
            folder.as_os_str() == listed
                && self.copies.is_copy(name)
                && !self.used.iter().any(is_used)
        };
        let Access {
            write, temporary, ..
        } = &self.sandbox.access;
        write
            .iter()
            .chain(temporary)
            .for_each(|folder| listing.add(folder, is_ignored));
        listing
    }

    fn locations<'w>(&self, words: impl Iterator<Item = &'w str>) -> Locations<'a> {
        let (working, loans) = (self.working.clone(), &self.workspace.loans);
        Locations::new(words, self.skills, self.skill, working, loans)
    }

    /// Unpacks the chosen skill and those `needed`, and every listed one if the command can see all.
    fn unpack(&mut self, mut needed: Vec<Skill<'a>>, sees_all: bool) -> Result<(), Error> {
        if self.skill.is_none() && sees_all {
            self.copies
                .unpack_listed(self.skills)
                .map_err(|cause| Error::io("unpack the skills", &cause))?;
        }
        needed.extend(self.skill);
        needed.sort_by_key(|skill| skill.name());
        needed.dedup_by_key(|skill| skill.name());
        for skill in needed {
            let failed = |cause| Error::io(format!("unpack the skill `{}`", skill.name()), &cause);
            let shared = self.copies.restore(self.skills, skill).map_err(failed)?;
            let (copy, access) = (self.copies.path_of(skill), &mut self.sandbox.access);
            access.read.extend(shared);
            access.read.extend(
                packages::of(self.skills, skill)
                    .into_iter()
                    .map(|it| it.real),
            );
            if skill.hidden_from_model() && access.write.contains(&self.copies.listed()) {
                access.write.push(copy.clone());
            } else if skill.hidden_from_model() {
                access.read.push(copy.clone());
            }
            self.used.push(copy);
        }
        Ok(())
    }

    /// Lets scripts import their skill's modules and packages from any folder.
    fn add_search_paths(&mut self, skill: Option<Skill<'_>>) {
        let Sandbox {
            environment,
            confinement,
            ..
        } = &mut self.sandbox;
        packages::add_global(environment);
        if confinement.is_enforced() {
            self.workspace.helpers.add_to(environment);
        }
        if let Some(skill) = skill {
            environment.prepend("PYTHONPATH", &self.copies.path_of(skill));
            packages::of(self.skills, skill)
                .iter()
                .for_each(|it| it.add_to(environment));
        }
    }

    /// Makes each `rm`, `mv`, `tee` and redirection check its paths when it runs. Returns the list
    /// that they read.
    fn protect_users_files(
        &self,
        changes: &FileChanges<'_>,
        listing: &Listing,
        edits: &mut Vec<Edit>,
    ) -> Result<Option<NamedTempFile>, Error> {
        if changes.programs.is_empty() && changes.overwritten.is_empty() {
            return Ok(None);
        }
        let (working, results) = (&self.sandbox.start, self.workspace.results());
        let helpers = &self.workspace.helpers;
        let list = NamedTempFile::new_in(helpers.folder()).and_then(|mut list| {
            list.write_all(results.protected_paths(working, listing).as_bytes())?;
            let protect = helpers.protection(list.path())?;
            let mut insert = |at: usize, text: String| edits.push((at..at, text));
            for program in &changes.programs {
                insert(program.span.start, format!("{protect} "));
            }
            for path in &changes.overwritten {
                insert(path.span.start, format!("\"$({protect} '>' "));
                insert(path.span.end, ")\"".into());
            }
            Ok(list)
        });
        list.map(Some)
            .map_err(|cause| Error::io("list the user's files", &cause))
    }
}

fn wsl_distribution(root: &Path) -> Option<String> {
    WslPath::parse(root)?.distribution().map(str::to_owned)
}

#[test]
fn only_a_root_in_wsl_sends_commands_there() {
    let shared = wsl_distribution(r"\\wsl.localhost\Debian\home\me\skills".as_ref());
    assert_eq!(shared.as_deref(), Some("Debian"));
    assert_eq!(wsl_distribution(r"C:\Users\me\skills".as_ref()), None);
}
