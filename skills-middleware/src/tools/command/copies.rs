//! Private copies of skills, unpacked from the index.
//!
//! Commands never see a skills directory. So an embedded skill runs like a loaded one, and what
//! the index leaves out (keys, hidden files, links, skills outside the view) is not there to read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cap_std::fs::{Dir, Metadata, OpenOptions};
use cap_std::time::SystemTime;
use skills_core::Skill;
use tempfile::TempDir;
use twox_hash::XxHash3_64;

#[cfg(unix)]
use super::packages;
use super::results::private_folder;
use crate::Snapshot;
use crate::tools::lookup;

const LISTED: &str = "skills";
/// Holds the skills that are hidden from the model. A command can read only those that it names.
const UNLISTED: &str = "unlisted";

/// The copies of one version of the library, each unpacked when a command first needs it.
pub(super) struct Copies {
    pub(super) version: u64,
    state: Mutex<State>,
    /// Commands may write here too, and make links. No path can leave this handle's folder.
    folder: Dir,
    root: TempDir,
}

#[derive(Default)]
struct State {
    written: HashMap<PathBuf, Written>,
    /// The folder names of the skills that are unpacked.
    unpacked: HashSet<OsString>,
    has_all_listed: bool,
}

/// A file as we wrote it.
#[derive(PartialEq)]
struct Written {
    /// Of its bytes, since two skills may have different shared files at one path.
    digest: u64,
    length: u64,
    modified: SystemTime,
}

impl Written {
    fn new(bytes: &[u8], metadata: &Metadata) -> io::Result<Self> {
        Ok(Self {
            digest: XxHash3_64::oneshot(bytes),
            length: metadata.len(),
            modified: metadata.modified()?,
        })
    }
}

impl Copies {
    pub(super) fn create(parent: &Path) -> io::Result<Self> {
        let root = private_folder(parent, "")?;
        let folder = Dir::open_ambient_dir(root.path(), cap_std::ambient_authority())?;
        folder.create_dir(LISTED)?;
        Ok(Self {
            version: 0,
            state: Mutex::default(),
            folder,
            root,
        })
    }

    pub(super) fn root(&self) -> &Path {
        self.root.path()
    }

    /// `$SKILLS_DIR`.
    pub(super) fn listed(&self) -> PathBuf {
        self.root().join(LISTED)
    }

    pub(super) fn path_of(&self, skill: Skill<'_>) -> PathBuf {
        self.root().join(relative_path(skill))
    }

    /// Whether `name` in the [listed](Self::listed) folder is the copy of a skill.
    pub(super) fn is_copy(&self, name: &OsStr) -> bool {
        self.state().unpacked.contains(name)
    }

    /// Removes the files of an earlier version of the library, but not those that commands made.
    pub(super) fn set_version(&mut self, version: u64) {
        if std::mem::replace(&mut self.version, version) == version {
            return;
        }
        for path in std::mem::take(&mut *self.state()).written.into_keys() {
            // Failing means that the file is gone already, or that the folder is not empty.
            let _ = self.folder.remove_file(&path);
            let mut parents = path.ancestors().skip(1).take_while(|it| *it != LISTED);
            let _ = parents.try_for_each(|parent| self.folder.remove_dir(parent));
        }
    }

    /// Unpacks every listed skill, once for each version.
    pub(super) fn unpack_listed(&self, skills: &Snapshot) -> io::Result<()> {
        let mut state = self.state();
        if !state.has_all_listed {
            for skill in lookup::listed(skills) {
                self.restore_own_files(&mut state, skill)?;
            }
            state.has_all_listed = true;
        }
        Ok(())
    }

    /// Writes each of the skill's files that is missing, or that a command has changed. Returns the
    /// files and folders outside its copy that hold its shared files.
    pub(super) fn restore(
        &self,
        skills: &Snapshot,
        skill: Skill<'_>,
    ) -> io::Result<BTreeSet<PathBuf>> {
        let mut state = self.state();
        self.restore_own_files(&mut state, skill)?;
        for (name, bytes) in lookup::nested_files(skills, skill) {
            self.restore_file(&mut state, &relative_path(skill), &name, bytes)?;
        }
        #[cfg(unix)]
        for package in packages::of(skills, skill) {
            let link = relative_path(skill).join(&package.relative);
            if self.folder.read_link_contents(&link).ok().as_ref() != Some(&package.real) {
                self.clear(&link)?;
                self.folder.symlink_contents(&package.real, &link)?;
                let written = Written::new(&[], &self.folder.symlink_metadata(&link)?)?;
                state.written.insert(link, written);
            }
        }
        let mut places = BTreeSet::new();
        for (path, bytes) in lookup::shared_files(skill) {
            let name = path.trim_start_matches("../");
            let (copy, levels) = (
                relative_path(skill),
                (path.len() - name.len()) / "../".len(),
            );
            // The view may lack the file.
            if let Some(folder) = copy.ancestors().nth(levels)
                && skills.file(skill, &path).is_some()
            {
                self.restore_file(&mut state, folder, name, bytes)?;
                places.extend(
                    Path::new(name)
                        .iter()
                        .next()
                        .map(|top| self.root().join(folder).join(top)),
                );
            }
        }
        Ok(places)
    }

    /// Makes the file at `path` in `other` appear here too.
    pub(super) fn link_from(&self, other: &Self, path: &Path) -> io::Result<()> {
        if other.folder.symlink_metadata(path)?.is_dir() {
            return self.folder.create_dir_all(path);
        }
        self.clear(path)?;
        other.folder.hard_link(path, &self.folder, path)
    }

    fn restore_own_files(&self, state: &mut State, skill: Skill<'_>) -> io::Result<()> {
        state.unpacked.insert(folder_name(skill).into());
        let copy = relative_path(skill);
        lookup::files(skill)
            .try_for_each(|(name, bytes)| self.restore_file(state, &copy, name, bytes))
    }

    fn restore_file(
        &self,
        state: &mut State,
        folder: &Path,
        name: &str,
        bytes: &[u8],
    ) -> io::Result<()> {
        let path = folder.join(name);
        let present = || Written::new(bytes, &self.folder.symlink_metadata(&path)?);
        if state
            .written
            .get(&path)
            .is_some_and(|old| present().is_ok_and(|now| now == *old))
        {
            return Ok(());
        }
        let options = new_file(is_program(name, bytes));
        let create = || self.folder.open_with(&path, &options);
        let mut file = create()
            .or_else(|_| {
                self.folder
                    .create_dir_all(path.with_file_name(""))
                    .and_then(|()| create())
            })
            .or_else(|_| self.clear(&path).and_then(|()| create()))?;
        file.write_all(bytes)?;
        state
            .written
            .insert(path, Written::new(bytes, &file.metadata()?)?);
        Ok(())
    }

    /// Removes whatever a command has put at `path` or in place of its folders, and makes those.
    fn clear(&self, path: &Path) -> io::Result<()> {
        // What cannot be removed makes the next step fail.
        for parent in path.ancestors().skip(1) {
            let _ = self.folder.remove_file(parent);
        }
        let _ = self
            .folder
            .remove_file(path)
            .or_else(|_| self.folder.remove_dir_all(path));
        self.folder.create_dir_all(path.with_file_name(""))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The path of a skill's copy from `$SKILLS_DIR`.
pub(super) fn from_listed(skill: Skill<'_>) -> String {
    match folder_name(skill) {
        name if skill.hidden_from_model() => format!("../{UNLISTED}/{name}"),
        name => name,
    }
}

/// The skill whose copy has this folder name.
pub(super) fn skill_in<'a>(skills: &'a Snapshot, folder: &str) -> Option<Skill<'a>> {
    skills
        .by_name(folder)
        .or_else(|| skills.by_name(folder.replace('+', ":")))
}

/// The `:` of `plugin:name` would split an entry of `PATH`, and Windows does not allow it.
fn folder_name(skill: Skill<'_>) -> String {
    skill.name().replace(':', "+")
}

fn relative_path(skill: Skill<'_>) -> PathBuf {
    let parent = if skill.hidden_from_model() {
        UNLISTED
    } else {
        LISTED
    };
    Path::new(parent).join(folder_name(skill))
}

/// The index keeps no modes, so that it is the same on every system.
fn is_program(name: &str, bytes: &[u8]) -> bool {
    name.starts_with("scripts/") || bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF")
}

fn new_file(#[cfg_attr(not(unix), expect(unused_variables))] executable: bool) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(&mut options, if executable { 0o755 } else { 0o644 });
    options
}
