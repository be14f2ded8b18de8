//! Finds a skill's file from the paths by which a model knows it.
//!
//! Instructions say `python3 scripts/run.py` or `../other/guide.md`, and pointers give a skill's
//! real location.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use skills_core::{Format, Skill};

use super::loans::Loans;
use super::{copies, packages};
use crate::Snapshot;
use crate::tools::lookup::{self, own_file};

/// A path inside a skill.
pub(super) struct Location<'a> {
    pub(super) skill: Skill<'a>,
    pub(super) inside: PathBuf,
    /// Whether the word was just `inside`, so that it could also be a path in the working folder.
    pub(super) is_relative: bool,
}

impl<'a> Location<'a> {
    pub(super) fn file(&self) -> Option<&'a [u8]> {
        self.skill.file(self.inside.to_str()?)
    }

    /// The path of its copy from `$SKILLS_DIR`.
    pub(super) fn copy(&self) -> String {
        format!(
            "{}/{}",
            copies::from_listed(self.skill),
            self.inside.display()
        )
    }
}

pub(super) struct Locations<'a> {
    skills: &'a Snapshot,
    chosen: Option<Skill<'a>>,
    /// The working folder, if the command starts there.
    working: Option<PathBuf>,
    loans: &'a Loans,
    /// Each skill by its folder, or by its file if it has none: as shown to the model, and on disk.
    places: HashMap<PathBuf, Skill<'a>>,
    /// The listed skills whose folder name is a part of some word.
    pub(super) named: Vec<Skill<'a>>,
}

impl<'a> Locations<'a> {
    /// Looks only at the skills that `words` name, so that a large library costs little.
    pub(super) fn new<'w>(
        words: impl Iterator<Item = &'w str>,
        skills: &'a Snapshot,
        chosen: Option<Skill<'a>>,
        working: Option<PathBuf>,
        loans: &'a Loans,
    ) -> Self {
        let mut places = HashMap::new();
        let parts: HashSet<_> = words.flat_map(|word| Path::new(word).iter()).collect();
        let is_named = |skill: &Skill<'_>| {
            let place = match skill.format() {
                Format::Folder => skill.path().rsplit('/').nth(1),
                Format::Sections => Some(own_file(*skill)),
            };
            // A root that is itself a skill has no name in that path.
            place.is_none_or(|name| parts.contains(OsStr::new(name)))
        };
        for skill in skills.iter().filter(is_named) {
            let on_disk = skills.root(skill).map(|root| root.join(skill.path()));
            for mut place in on_disk.into_iter().chain([skills.location(skill).into()]) {
                if skill.format() == Format::Folder {
                    place.pop();
                }
                places.insert(without_dot(&place).to_owned(), skill);
            }
        }
        let named = parts
            .iter()
            .filter_map(|part| copies::skill_in(skills, part.to_str()?));
        let named = named.filter(|skill| !skill.hidden_from_model()).collect();
        Self {
            skills,
            chosen,
            working,
            loans,
            places,
            named,
        }
    }

    /// The skill's path that `word` stands for, unless the word is right as it is.
    pub(super) fn find(&self, word: &str) -> Option<Location<'a>> {
        if self.is_in_working_folder(word) {
            return None;
        }
        let path = without_dot(Path::new(word));
        let located = |skill, inside: &Path, is_relative| Location {
            skill,
            inside: inside.to_owned(),
            is_relative,
        };
        if let Some(skill) = self
            .chosen
            .filter(|skill| path != "" && self.holds(*skill, path))
        {
            return self.working.is_some().then(|| located(skill, path, true));
        }
        let is_shared = |skill: &Skill<'_>| {
            path.file_name().is_some()
                && lookup::shared_files(*skill).any(|(file, _)| Path::new(&file).starts_with(path))
        };
        if let Some(skill) = self.chosen.filter(is_shared) {
            return Some(located(skill, path, false));
        }
        let (skill, inside) = self.by_real_location(path).or_else(|| self.by_name(word))?;
        // A relative path to nothing in the skill is more likely an output.
        (path.is_absolute() || self.holds(skill, inside)).then(|| located(skill, inside, false))
    }

    pub(super) fn is_in_working_folder(&self, word: &str) -> bool {
        self.working.as_ref().is_some_and(|folder| {
            let path = folder.join(word);
            path.starts_with(folder) && path.exists() && !self.loans.is_lent(&path)
        })
    }

    fn by_real_location<'p>(&self, path: &'p Path) -> Option<(Skill<'a>, &'p Path)>
    where
        'a: 'p,
    {
        path.ancestors().find_map(|place| {
            let skill = *self.places.get(place)?;
            let inside = match skill.format() {
                Format::Folder => path.strip_prefix(place).ok()?,
                Format::Sections => Path::new(own_file(skill)),
            };
            // A place of one word, as embedded skills have, might be a folder of the command's own.
            (place.components().count() > 1 || inside != "").then_some((skill, inside))
        })
    }

    /// `../NAME/PATH`, or `NAME/PATH` for a skill that is not in the folder of listed ones.
    fn by_name<'w>(&self, word: &'w str) -> Option<(Skill<'a>, &'w Path)> {
        let sibling = word.strip_prefix("../").filter(|_| self.chosen.is_some());
        let (name, inside) = sibling.unwrap_or(word).split_once('/')?;
        let skill = copies::skill_in(self.skills, name)?;
        (sibling.is_some() || skill.hidden_from_model()).then_some((skill, Path::new(inside)))
    }

    /// Whether the skill's copy has a file or folder at `path`.
    fn holds(&self, skill: Skill<'_>, path: &Path) -> bool {
        let is_inside = |file: &str| Path::new(file).starts_with(path);
        let is_package = || {
            packages::of(self.skills, skill)
                .iter()
                .any(|it| path.starts_with(&it.relative))
        };
        lookup::files(skill).any(|(file, _)| is_inside(file))
            || (path.components().count() > 1
                && (is_package()
                    || lookup::nested_files(self.skills, skill).any(|(file, _)| is_inside(&file))))
    }
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}
