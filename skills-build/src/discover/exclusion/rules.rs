//! Every rule by which something stays out, and what `skills.yaml` changes about them.

use std::collections::HashMap;

use skills_core::Format;
use skills_syntax::options::{Glob, Options};
use skills_syntax::text::{file_name, folders_above};
use skills_syntax::{Diagnostic, format_of};

use super::{Omission, names, secrets};
use crate::discover::folder::Folder;
use crate::discover::listing::{Entry, Kind, holds_skill_file, main_file};

/// A root's globs, and a record of what they matched.
#[derive(Default)]
pub(crate) struct Exclusions {
    options: Options,
    /// The files and folders that `force-include` brought back, with the positions of its globs.
    forced: HashMap<String, Vec<usize>>,
    /// For each glob of `exclude`, whether it has matched.
    has_excluded: Vec<bool>,
}

/// What the folders between a skill and an entry mean for that entry.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    /// Under `references` or the like, nothing is a skill.
    is_material: bool,
    /// In a folder that is only read because of `force-include`: why the folder would stay out,
    /// and the length of its path.
    forced_folder: Option<(Omission, usize)>,
}

impl Scope {
    pub(crate) fn may_hold_skills(self) -> bool {
        !self.is_material && !self.is_forced()
    }

    pub(crate) fn is_forced(self) -> bool {
        self.forced_folder.is_some()
    }
}

impl Exclusions {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            has_excluded: vec![false; options.exclude.len()],
            options,
            forced: HashMap::new(),
        }
    }

    /// Why a search for skills does not look at `entry`.
    pub(crate) fn outside_skills(&mut self, path: &str, entry: &Entry) -> Option<Omission> {
        if self.excludes(path, entry) {
            Some(Omission::Excluded)
        } else if names::is_tool_folder(&entry.lower_name) || is_likely_tool_folder(entry) {
            Some(Omission::Litter)
        } else {
            let is_backup = names::is_backup(&entry.lower_name) && entry.leads_to_folder();
            (is_backup && !self.is_named_by_glob(path)).then_some(Omission::Backup)
        }
    }

    /// Why the skill whose file is `path` is not loaded.
    pub(crate) fn skill(&mut self, path: &str) -> Option<Omission> {
        if !self.includes(path) {
            return Some(Omission::Excluded);
        }
        let mut categories = Vec::from_iter(folders_above(path));
        categories.pop_if(|_| format_of(file_name(path)) == Some(Format::Folder));
        let is_out = |folder: &str| {
            names::is_likely_not_in_use(&file_name(folder).to_ascii_lowercase())
                && !self.is_named_by_glob(folder)
        };
        let is_out = categories.into_iter().any(is_out);
        is_out.then_some(Omission::LikelyNotInUse)
    }

    /// Whether `force-include` or `include` spells out the name of `folder`.
    fn is_named_by_glob(&mut self, folder: &str) -> bool {
        let names_it = |glob: &Glob| glob.pattern.explicit_components(folder).next().is_some();
        let globs = self.options.force_include.iter().enumerate();
        let positions = Vec::from_iter(globs.filter_map(|(at, glob)| names_it(glob).then_some(at)));
        let is_named = !positions.is_empty() || self.options.include.iter().any(names_it);
        self.forced.insert(folder.to_owned(), positions);
        is_named
    }

    /// Whether `exclude` matches `entry` itself.
    pub(crate) fn excludes(&mut self, path: &str, entry: &Entry) -> bool {
        let mut is_excluded = false;
        for (glob, has_excluded) in self.options.exclude.iter().zip(&mut self.has_excluded) {
            if glob.pattern.matches(path, entry.leads_to_folder()) {
                (is_excluded, *has_excluded) = (true, true);
            }
        }
        is_excluded
    }

    /// The scope in which `entry` goes with its skill, or why it stays out.
    pub(crate) fn inside_skill(
        &mut self,
        folder: &Folder,
        entry: &Entry,
        scope: Scope,
    ) -> Result<Scope, Omission> {
        let path = folder.path_of(entry);
        if self.excludes(&path, entry) {
            return Err(Omission::Excluded);
        }
        if let Some(reason) = always_excluded(entry) {
            return Err(reason);
        }
        let own_reason = excluded_by_default(folder, entry).map(|reason| (reason, path.len()));
        let scope = Scope {
            is_material: scope.is_material || holds_material(entry),
            forced_folder: own_reason.or(scope.forced_folder),
        };
        let Some((reason, length)) = scope.forced_folder else {
            return Ok(scope);
        };
        // A glob must name what it brings back: `**` names no hidden file, nor `*.json` a token.
        let names_it = |component: &str| {
            !matches!(reason, Omission::Secret | Omission::LikelySecret)
                || secrets::is_suspect_name(&component.to_ascii_lowercase())
        };
        let brings_back = |Glob { pattern, .. }: &Glob| {
            pattern.explicit_components(&path[..length]).any(names_it)
                && (entry.kind == Kind::Folder || pattern.covers(&path))
        };
        let globs = self.options.force_include.iter().enumerate();
        let positions =
            Vec::from_iter(globs.filter_map(|(at, glob)| brings_back(glob).then_some(at)));
        if positions.is_empty() {
            return Err(reason);
        }
        self.forced.insert(path, positions);
        Ok(scope)
    }

    /// Whether `exclude` matches the file `path`, or a folder that holds it.
    pub(crate) fn excludes_path(&self, path: &str) -> bool {
        let globs = &self.options.exclude;
        globs.iter().any(|glob| glob.pattern.covers(path))
    }

    /// Whether `include` lets in the skill whose file is `path`.
    pub(crate) fn includes(&self, path: &str) -> bool {
        let globs = &self.options.include;
        globs.is_empty() || globs.iter().any(|glob| glob.pattern.covers(path))
    }

    /// A warning for each glob that has no effect. `skills` are the paths of the skills' own files,
    /// and `embedded` those of their supporting files, all from the root.
    pub(crate) fn unused_globs<'a>(
        &self,
        skills: impl Iterator<Item = &'a String> + Clone,
        embedded: impl Iterator<Item = String>,
    ) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let excludes = self.options.exclude.iter().zip(&self.has_excluded);
        for (glob, _) in excludes.filter(|(_, has_excluded)| !**has_excluded) {
            // What it excludes may exist on other machines, so this must not fail a build.
            let help =
                r#"globs start at the root, and several are written as a list: ["drafts", "old"]"#;
            warnings.push(glob.unused("excludes nothing", help).advisory());
        }
        for glob in &self.options.include {
            if !skills.clone().any(|path| glob.pattern.covers(path)) {
                let help = "correct it or remove it; a supporting file goes under `force-include`";
                warnings.push(glob.unused("matches no skill", help));
            }
        }
        let globs = &self.options.force_include;
        let mut is_used = vec![false; globs.len()];
        for path in embedded.chain(skills.cloned()) {
            let places = folders_above(&path).chain([&*path]);
            for &position in places.filter_map(|place| self.forced.get(place)).flatten() {
                // A glob may match a folder in which only another glob matches a file.
                is_used[position] |= globs[position].pattern.covers(&path);
            }
        }
        for (glob, _) in globs.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
            let help = "name a file that `skills check --files` shows as left out; \
                        a private key or a credential store always stays out";
            warnings.push(glob.unused("brings no file back", help));
        }
        warnings
    }
}

/// Why a folder with these `entries` stays out: a marker file shows it to be a virtual environment
/// or a cache, such as Cargo's `target`.
pub(crate) fn by_listing(entries: &[Entry]) -> Option<Omission> {
    // The name is not enough, since a skill or a category may have it too.
    let is_marker = |entry: &Entry| match &*entry.lower_name {
        "pyvenv.cfg" | "cachedir.tag" => entry.real.is_file(),
        "conda-meta" => entry.real.join("history").is_file() && !holds_skill_file(&entry.real),
        _ => false,
    };
    (entries.iter().any(is_marker) && main_file(entries).is_none()).then_some(Omission::Litter)
}

/// Why a file stays out, once it has been read. `text` is what can be decoded of `bytes`.
pub(crate) fn by_content(bytes: &[u8], text: &str) -> Option<Omission> {
    secrets::holds_private_key(bytes, text).then_some(Omission::Secret)
}

/// Why an entry stays out whatever the options say.
fn always_excluded(entry: &Entry) -> Option<Omission> {
    if secrets::is_secret_name(&entry.lower_name) && !holds_skill_file(&entry.real) {
        Some(Omission::Secret)
    } else {
        names::is_tool_folder(&entry.lower_name).then_some(Omission::Litter)
    }
}

/// Why an entry stays out unless `force-include` names it.
fn excluded_by_default(folder: &Folder, entry: &Entry) -> Option<Omission> {
    let name = &*entry.lower_name;
    let is_folder = entry.kind == Kind::Folder;
    let is_ignored = || folder.ignores.ignores(&entry.real.path, is_folder);
    if secrets::is_suspect_name(name) && !holds_skill_file(&entry.real) {
        // The name alone is a guess, unless its author hides the file too.
        Some(if name.starts_with('.') || is_ignored() {
            Omission::Secret
        } else {
            Omission::LikelySecret
        })
    } else if name.starts_with('.') {
        Some(Omission::Hidden)
    } else if names::is_litter(name) || (is_folder && is_likely_tool_folder(entry)) {
        Some(Omission::Litter)
    } else if is_ignored() {
        Some(Omission::GitIgnored)
    } else {
        None
    }
}

fn holds_material(entry: &Entry) -> bool {
    let name = &*entry.lower_name;
    // `test` is also a common name for a skill.
    names::holds_material(name)
        || names::is_backup(name)
        || (name == "test" && !holds_skill_file(&entry.real))
}

fn is_likely_tool_folder(entry: &Entry) -> bool {
    names::is_likely_tool_folder(&entry.lower_name)
        && entry.leads_to_folder()
        && !holds_skill_file(&entry.real)
}
