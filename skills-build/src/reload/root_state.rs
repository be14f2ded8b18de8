//! One root's skills, as they were last read and as they are served.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use skills_syntax::Diagnostic;
use skills_syntax::options::{Options, SAMPLES_FILE_NAME};

use super::last_good;
use crate::check::Samples;
use crate::discover::{self, Archives, Draft, LeftOut, Omission, Reader, SkillFiles, Tree};
use crate::files::{FileDependencies, paths};
use crate::load::shared_files::{SharedFiles, SharedReader};
use crate::load::{ParsedSkill, Report, SkillsByPath, copies, names, parallel};
use crate::roots::Root;

/// The loader's options, which add to each root's own.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Policy {
    pub(crate) strict: bool,
    pub(crate) skip_invalid: bool,
    pub(crate) is_untrusted: bool,
    /// Whether an invalid skill keeps its last good version.
    pub(crate) keep_last_good: bool,
}

/// One load or reload, over all roots.
pub(crate) struct Pass<'a> {
    pub(crate) policy: Policy,
    /// Whether a changed file that has just been read was saved whole.
    pub(crate) is_saved: &'a mut dyn FnMut(&Path) -> bool,
    pub(crate) dependencies: &'a mut FileDependencies,
    pub(crate) report: Report,
}

#[derive(Default)]
pub(crate) struct RootState {
    pub(crate) root: Root,
    /// The last good version of each skill, those that another root shadows included.
    pub(crate) served: SkillsByPath,
    /// The last valid options.
    pub(crate) options: Option<Options>,
    /// The last samples that could be read.
    pub(crate) samples: Samples,
    parsed: BTreeMap<String, ParsedSkill>,
    shared: SharedFiles,
    archives: Archives,
}

impl RootState {
    pub(crate) fn new(root: Root) -> Self {
        Self {
            root,
            ..Self::default()
        }
    }

    /// Reads what has changed, and returns what this root should now serve.
    pub(crate) fn refresh(&mut self, pass: &mut Pass<'_>) -> SkillsByPath {
        let tree = self
            .discover(pass)
            .map_err(|error| pass.report.fail([error]));
        match tree.map(|tree| self.load_tree(tree, pass)) {
            // With no valid options yet, the walk has still found what to watch and report, but its
            // skills may be meant to be excluded.
            Ok(served) if self.options.is_some() => served,
            _ => self.served.clone(),
        }
    }

    /// Why a refresh would not serve `draft`, if it were on the disk.
    pub(crate) fn validate_file(
        &self,
        draft: Draft<'_>,
        policy: Policy,
    ) -> Result<(), Vec<Diagnostic>> {
        let shown = self.root.shown(draft.path);
        let refusal = |message: &str| vec![Diagnostic::error(&shown, message)];
        let options = self.options.as_ref();
        let options = options.ok_or_else(|| refusal("the root has no valid options"))?;
        let mut dependencies = FileDependencies::default();
        let (root, archives) = (&self.root, &self.archives);
        let mut reader = Reader::new(root, policy.is_untrusted, archives, &mut dependencies);
        reader.draft = Some(draft);
        let was_skill = |path: &str| self.served.contains_key(path);
        let tree = reader
            .top()
            .and_then(|top| discover::discover(reader, top, options, &was_skill));
        let tree = tree.map_err(|error| vec![error])?;
        let mut skills = tree.skills.into_iter();
        let Some(found) = skills.find(|found| found.file.path == draft.path) else {
            let mut places = tree.left_out.iter();
            let place = places.find(|out| shown.starts_with(&out.path));
            let reason = place.map_or(String::new(), |place| format!(" ({})", place.reason));
            return Err(refusal(&format!(
                "skills are not loaded from that place{reason}"
            )));
        };
        let (strict, previous) = (policy.strict || options.strict, self.parsed.get(draft.path));
        let result = ParsedSkill::read(&self.root, found, strict, previous, Some(draft.bytes));
        let Some(skill) = result.valid(options.deny_warnings) else {
            let mut report = Report::default();
            self.report(result.diagnostics, policy, &mut report);
            return Err(report.diagnostics);
        };
        let is_new = !self.served.contains_key(&skill.path);
        let mut others = self.served.values().filter(|it| it.path != skill.path);
        match others.find(|it| it.name == skill.name && (it.plugin == skill.plugin || is_new)) {
            Some(owner) => Err(vec![names::same_name(&self.root, &skill, owner)]),
            None => Ok(()),
        }
    }

    /// Whether an invalid skill may have `name` once it is repaired.
    pub(crate) fn reserves(&self, name: &str) -> bool {
        let denies = self.denies_warnings();
        let mut invalid = self.parsed.values().filter(|it| it.valid(denies).is_none());
        invalid.any(|skill| skill.names.iter().any(|possible| possible == name))
    }

    pub(crate) fn denies_warnings(&self) -> bool {
        self.options.as_ref().is_some_and(|it| it.deny_warnings)
    }

    /// Reads the root's options and samples, and walks it.
    fn discover(&mut self, pass: &mut Pass<'_>) -> Result<Tree, Diagnostic> {
        let (root, archives) = (&self.root, &self.archives);
        let mut reader = Reader::new(root, pass.policy.is_untrusted, archives, pass.dependencies);
        let top = reader.top()?;
        let in_use = self.options.as_ref().filter(|_| pass.policy.keep_last_good);
        match discover::read_options(&mut reader, &top, in_use) {
            Ok(options) => self.options = Some(options),
            Err(errors) => pass.report.fail(errors),
        }
        let problems = match discover::read_samples(&mut reader, &top) {
            Ok(text) => {
                let problems;
                (self.samples, problems) = Samples::parse(self.root.shown(SAMPLES_FILE_NAME), text);
                problems
            }
            Err(error) => vec![error],
        };
        let options = self.options.clone().unwrap_or_default();
        let real = top.real.clone();
        let was_skill = |path: &str| self.served.contains_key(path);
        let mut tree = discover::discover(reader, top, &options, &was_skill)?;
        tree.diagnostics.extend(problems);
        (self.root.real, self.archives) = (Some(real), take(&mut tree.archives));
        Ok(tree)
    }

    fn load_tree(&mut self, mut tree: Tree, pass: &mut Pass<'_>) -> SkillsByPath {
        self.read(take(&mut tree.skills), pass);
        let denies_warnings = self.denies_warnings();
        let copies = copies::find(&self.root, &self.parsed);
        let mut last_good = self.served.clone();
        last_good.retain(|path, _| {
            let is_unreadable = || {
                tree.is_unreadable(path)
                    && tree.exclusions.includes(path)
                    && !tree.exclusions.excludes_path(path)
            };
            pass.policy.keep_last_good
                && !copies.contains_key(path)
                && (self.parsed.contains_key(path) || is_unreadable())
        });

        let mut reader = SharedReader {
            root: &self.root,
            tree: &mut tree,
            dependencies: pass.dependencies,
            is_saved: pass.is_saved,
            is_untrusted: pass.policy.is_untrusted,
            previous: &self.shared,
            read: SharedFiles::default(),
        };
        let mut valid = SkillsByPath::new();
        for (path, parsed) in &mut self.parsed {
            let tree = &mut reader.tree;
            if let Some(warning) = copies.get(path) {
                let (path, reason) = (self.root.shown(path), Omission::Copy);
                tree.diagnostics.extend(warning.clone());
                tree.left_out.push(LeftOut { path, reason });
                continue;
            }
            tree.diagnostics.extend_from_slice(&parsed.diagnostics);
            tree.left_out.extend(parsed.left_out(&self.root));
            parsed.update_shared_files(&mut reader);
            if let Some(skill) = parsed.valid(denies_warnings) {
                valid.insert(path.clone(), skill);
            }
        }
        let mut served =
            names::one_per_name(&self.root, &valid, &last_good, &mut reader.tree.diagnostics);
        for (path, skill) in &mut served {
            if !valid.get(path).is_some_and(|new| Arc::ptr_eq(new, skill)) {
                let found = self.parsed.get(path).map(|parsed| &parsed.found);
                last_good::prune(skill, found, &self.root, &reader.tree.exclusions);
                last_good::prune_shared(skill, found, &mut reader);
            }
        }
        self.shared = reader.read;
        self.report_tree(tree, pass);
        served
    }

    /// Reports what the walk found, and what is known only now that the files are read.
    fn report_tree(&self, mut tree: Tree, pass: &mut Pass<'_>) {
        let own = self.parsed.values().flat_map(embedded_paths);
        let embedded = own.chain(self.shared.paths().cloned());
        let unused = tree.exclusions.unused_globs(self.parsed.keys(), embedded);
        tree.diagnostics.extend(unused);
        tree.diagnostics.extend(tree.repositories.warnings());
        pass.dependencies
            .inputs
            .extend(tree.repositories.indexes_in_use());
        let shared: HashSet<_> = self.shared.paths().map(|it| self.root.shown(it)).collect();
        tree.left_out.retain(|out| !shared.contains(&out.path));
        pass.report.has_failed |= tree.is_unreadable("");
        pass.report.left_out.append(&mut tree.left_out);
        self.report(tree.diagnostics, pass.policy, &mut pass.report);
    }

    /// Adds problems to `report`, under this root's `deny-warnings` and `skip-invalid`.
    pub(crate) fn report(
        &self,
        mut diagnostics: Vec<Diagnostic>,
        policy: Policy,
        report: &mut Report,
    ) {
        let options = self.options.as_ref();
        if self.denies_warnings() {
            diagnostics.iter_mut().for_each(Diagnostic::deny);
        }
        let may_skip = policy.skip_invalid || options.is_some_and(|options| options.skip_invalid);
        report.has_failed |= !may_skip && diagnostics.iter().any(Diagnostic::is_error);
        report.diagnostics.append(&mut diagnostics);
    }

    /// Parses the skills whose files have changed.
    fn read(&mut self, skills: Vec<SkillFiles>, pass: &mut Pass<'_>) {
        let strict =
            pass.policy.strict || self.options.as_ref().is_some_and(|options| options.strict);
        let mut previous = take(&mut self.parsed);
        let mut changed = Vec::new();
        for found in skills {
            match previous.remove(&found.file.path) {
                Some(parsed) if parsed.is_current(&found, strict) => {
                    _ = self.parsed.insert(found.file.path, parsed)
                }
                old => changed.push((found, old)),
            }
        }
        let read = |(found, old): (_, Option<ParsedSkill>)| {
            ParsedSkill::read(&self.root, found, strict, old.as_ref(), None)
        };
        // The largest go first, so that the threads finish together.
        changed.sort_by_cached_key(|(found, _)| Reverse(found.bytes()));
        let bytes = changed.iter().map(|(found, _)| found.bytes()).sum();
        for mut parsed in parallel::map(changed, bytes, read) {
            let files = parsed.found.supporting.iter().chain([&parsed.found.file]);
            let on_disk = files.filter(|file| file.real.memory.is_none());
            let is_saved = on_disk.map(|file| &*file.real.path).all(&mut pass.is_saved);
            if !is_saved {
                parsed.discard();
            }
            self.parsed.insert(parsed.found.file.path.clone(), parsed);
        }
    }
}

/// A skill's supporting files, from the root. For an invalid skill, those that were found.
fn embedded_paths(result: &ParsedSkill) -> Vec<String> {
    let found = &result.found;
    let from_root = |path: &str| paths::beside(&found.file.path, path);
    match result.valid(false) {
        Some(skill) => Vec::from_iter(skill.files.iter().map(|file| from_root(&file.path))),
        None => Vec::from_iter(found.supporting.iter().map(|file| from_root(&file.path))),
    }
}
