//! Directories in, an index or diagnostics out.

use std::fmt;
use std::iter::zip;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use skills_core::{Compiler, Definition, Index};
use skills_syntax::options::CASES_FILE_NAME;

use crate::discover::{self, Draft};
use crate::files::{FileDependencies, MemoryFiles, RuleFiles};
use crate::load::{Loaded, Report, SkillsByPath, names};
use crate::reload::{Change, Pass, Policy, RootState, admits_more};
use crate::roots::{self, IntoRoots, Root};
use crate::{Diagnostic, Error, check};

/// Loads a library from one or more roots, and loads it again at the cost of what has changed.
///
/// ```no_run
/// let loaded = skills_build::Loader::new("skills").load()?;
/// for warning in &loaded.diagnostics {
///     eprintln!("{warning}");
/// }
/// println!("{} skills", loaded.index.len());
/// # Ok::<(), skills_build::Error>(())
/// ```
pub struct Loader {
    states: Vec<RootState>,
    policy: Policy,
    allow_empty: bool,
    #[cfg(feature = "write")]
    cache: Option<PathBuf>,
    compiler: Compiler,
    dependencies: FileDependencies,
    /// The rule files as they were when last known to be saved whole. `None` before the first load.
    saved_rules: Option<RuleFiles>,
}

impl Loader {
    /// A loader for `roots`, of which the first that has a name wins. A root is a
    /// directory, or a `.zip` or `.skill` archive, and may start with `~`.
    pub fn new(roots: impl IntoRoots) -> Self {
        let roots = roots.into_roots().into_iter().enumerate();
        Self::of_roots(roots.map(|(position, given)| Root::new(position, given)))
    }

    /// A loader for files in memory. It has no [`roots`](Self::roots).
    pub fn from_files(files: MemoryFiles) -> Self {
        Self::of_roots([Root::in_memory(files.0)])
    }

    /// A new loader for `files`, with this one's options.
    pub fn with_files(&self, files: MemoryFiles) -> Self {
        Self {
            policy: self.policy,
            allow_empty: self.allow_empty,
            ..Self::from_files(files)
        }
    }

    fn of_roots(roots: impl IntoIterator<Item = Root>) -> Self {
        Self {
            states: roots.into_iter().map(RootState::new).collect(),
            policy: Policy::default(),
            allow_empty: false,
            #[cfg(feature = "write")]
            cache: None,
            compiler: Compiler::default(),
            dependencies: FileDependencies::default(),
            saved_rules: None,
        }
    }

    /// Looks for relative roots in `base`. Diagnostics still show them as they were given.
    #[must_use]
    pub fn relative_to(mut self, base: impl Into<PathBuf>) -> Self {
        let base = base.into();
        for RootState { root, .. } in &mut self.states {
            if !root.is_in_memory() {
                root.top.path = roots::resolve(&root.given, &base);
            }
        }
        self
    }

    /// Turns on strict mode for every root, as `strict` in `skills.yaml` does for one.
    #[must_use]
    pub fn strict(mut self, on: bool) -> Self {
        self.policy.strict = on;
        self
    }

    /// Makes [`load`](Self::load) report an invalid skill and go on without it, as `skip-invalid`
    /// in `skills.yaml` does for one root.
    #[must_use]
    pub fn skip_invalid(mut self, on: bool) -> Self {
        self.policy.skip_invalid = on;
        self
    }

    /// For folders that others fill, such as a tenant's. No link is followed out of a skill, git is
    /// not run, and nothing above a root is read.
    #[must_use]
    pub fn untrusted(mut self, on: bool) -> Self {
        self.policy.is_untrusted = on;
        self
    }

    /// Lets [`load`](Self::load) succeed with no skills, for a directory that is filled later.
    #[must_use]
    pub fn allow_empty(mut self, on: bool) -> Self {
        self.allow_empty = on;
        self
    }

    /// Keeps the index in `file`, so that a later process need not compile it while no skill has
    /// changed. A [`load`](Self::load) that uses the file has no diagnostics.
    #[cfg(feature = "write")]
    #[must_use]
    pub fn cache(mut self, file: impl Into<PathBuf>) -> Self {
        self.cache = Some(file.into());
        self
    }

    /// Takes the skills of `index`, compiled earlier from the same roots, as the last good versions
    /// for [`reload`](Self::reload).
    pub fn remember(&mut self, index: &Index) {
        for skill in index.skills() {
            if let Some(state) = self.states.get_mut(skill.root()) {
                let mut definition = Definition::from(skill);
                // The loader holds a skill under its own name, without `plugin:`.
                if let Some((_, name)) = skill.name().rsplit_once(':') {
                    definition.name = name.to_owned();
                }
                state
                    .served
                    .insert(skill.path().to_owned(), definition.into());
            }
        }
    }

    /// The roots as they were written.
    pub fn given_roots(&self) -> Vec<PathBuf> {
        self.on_disk().map(|root| root.given.clone()).collect()
    }

    /// Where the roots are. [`Skill::root`](skills_core::Skill::root) is a position in this list.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.on_disk().map(|root| root.top.path.clone()).collect()
    }

    /// Reads, validates and compiles the library.
    ///
    /// # Errors
    ///
    /// With every problem found, if a root is missing, a skill is invalid or there is no skill.
    pub fn load(&mut self) -> Result<Loaded, Error> {
        #[cfg(feature = "write")]
        if let Some(file) = self.cache.clone().filter(|_| !self.roots().is_empty()) {
            return self.load_cached(&file);
        }
        self.load_files()
    }

    #[cfg(feature = "write")]
    fn load_cached(&mut self, file: &Path) -> Result<Loaded, Error> {
        use crate::reload::cache;

        let roots = Vec::from_iter(self.roots().iter().flat_map(std::path::absolute));
        let options = (roots, self.policy, self.allow_empty);
        if let Some(index) = cache::read(file, &options) {
            return Ok(Report::default().into_loaded(index));
        }
        let loaded = self.load_files()?;
        // A cache that cannot be written only costs the next process some time.
        let _ = cache::write(file, &options, &self.dependencies, &loaded.index);
        Ok(loaded)
    }

    fn load_files(&mut self) -> Result<Loaded, Error> {
        let (served, mut report) = self.refresh(self.policy, &mut |_| true);
        self.saved_rules = Some(self.dependencies.rule_files.clone());
        let is_empty = served.iter().all(SkillsByPath::is_empty) && !self.allow_empty;
        if !report.has_failed && (is_empty || self.states.is_empty()) {
            report.fail(names::empty(&self.all_roots()));
        }
        if !report.has_failed
            && let Some(index) = self.serve(served, &mut report)
            && !report.has_failed
        {
            return Ok(report.into_loaded(index));
        }
        Err(Error::new(report.diagnostics))
    }

    /// Loads the library as a build does: also runs the cases in each root's `cases.jsonl`, and
    /// warns of skills that routing cannot keep apart.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and with every case that fails.
    pub fn check(&mut self) -> Result<Loaded, Error> {
        let mut loaded = self.load_files()?;
        let mut report = Report::default();
        self.check_routing(&loaded.index, true, &mut report);
        loaded.diagnostics.append(&mut report.diagnostics);
        if report.has_failed {
            return Err(Error::new(loaded.diagnostics));
        }
        Ok(loaded)
    }

    /// Applies every valid change. An invalid skill, or a root that has gone, keeps its last good
    /// version, and the error is among the diagnostics.
    ///
    /// It takes the files as they are now, and never waits.
    pub fn reload(&mut self) -> Loaded {
        self.reload_if(|_| true)
    }

    /// Like [`reload`](Self::reload), but asks `is_saved` about each changed file after reading it.
    /// A skill with a file that is not saved keeps its last good version. While a rule file is not,
    /// the library gains nothing. Either way it stays [stale](Self::is_stale).
    pub fn reload_if(&mut self, mut is_saved: impl FnMut(&Change<'_>) -> bool) -> Loaded {
        let began = SystemTime::now();
        let options = Vec::from_iter(self.states.iter().map(|state| state.options.clone()));
        let policy = Policy {
            keep_last_good: true,
            ..self.policy
        };
        let mut is_any_unsaved = false;
        let (mut served, mut report) = self.refresh(policy, &mut |path| {
            let is_saved = is_saved(&Change::new(path, false, began));
            is_any_unsaved |= !is_saved;
            is_saved
        });
        self.dependencies.is_pending |= is_any_unsaved;
        let new = &self.dependencies.rule_files;
        let old = self.saved_rules.as_ref().unwrap_or(new);
        let mut changed = old
            .keys()
            .chain(new.keys())
            .filter(|path| old.get(*path) != new.get(*path));
        if changed.all(|path| is_saved(&Change::new(path, true, began))) {
            self.saved_rules = Some(new.clone());
        } else if zip(&self.states, &served).any(|(state, new)| admits_more(&state.served, new)) {
            for (state, options) in self.states.iter_mut().zip(options) {
                state.options = options;
            }
            self.dependencies.is_pending = true;
            served = self.last_good();
        }
        let index = self
            .serve(served, &mut report)
            .or_else(|| self.serve(self.last_good(), &mut Report::default()));
        report.into_loaded(index.expect("the last good versions have compiled before"))
    }

    /// Says whether a reload would serve a skill's file that held `bytes`, without writing it.
    ///
    /// `root` is a position in [`roots`](Self::roots), and `path` starts there, joined by `/`. The
    /// root's options are those of the last load or reload.
    ///
    /// # Errors
    ///
    /// If the file is invalid under the root's options, is where no skill is loaded from, or has
    /// the name of another skill in that root.
    ///
    /// # Panics
    ///
    /// If there is no such root.
    pub fn validate_file(&self, root: usize, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let verdict = self.states[root].validate_file(Draft { path, bytes }, self.policy);
        verdict.map_err(Error::new)
    }

    /// Whether a skill that was invalid at the last load or reload may have `name` once repaired.
    pub fn reserves(&self, name: &str) -> bool {
        self.states.iter().any(|state| state.reserves(name))
    }

    /// The errors that [`check`](Self::check) adds to a load, such as cases that fail. `index` must
    /// be that of the last load or reload.
    pub fn routing_errors(&self, index: &Index) -> Vec<Diagnostic> {
        let mut report = Report::default();
        // Comparing every skill with the others is slow, and otherwise gives only warnings.
        let with_overlaps = self.states.iter().any(RootState::denies_warnings);
        self.check_routing(index, with_overlaps, &mut report);
        report.diagnostics.retain(Diagnostic::is_error);
        report.diagnostics
    }

    /// Whether anything may have changed since the last load or reload. It reads no file and lists
    /// no folder, so it suits polling.
    pub fn is_stale(&self) -> bool {
        self.saved_rules.is_none() || self.dependencies.is_stale()
    }

    /// What to watch, as of the last load, even one that failed: the roots that exist, the targets
    /// of links that leave them, git's ignore files above them and, if a rule matched, git's index.
    /// None is inside another.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.dependencies.inputs(&self.roots())
    }

    fn all_roots(&self) -> Vec<&Root> {
        self.states.iter().map(|state| &state.root).collect()
    }

    fn on_disk(&self) -> impl Iterator<Item = &Root> {
        self.all_roots().into_iter().filter(|it| !it.is_in_memory())
    }

    fn check_routing(&self, index: &Index, with_overlaps: bool, report: &mut Report) {
        let has_link = |root: &&Root| root.top.path.join(CASES_FILE_NAME).is_symlink();
        if let Some(root) = self
            .on_disk()
            .find(has_link)
            .filter(|_| self.policy.is_untrusted)
        {
            return report.fail([root.refused_link(CASES_FILE_NAME)]);
        }
        let roots = self.all_roots();
        let samples: Vec<_> = self.states.iter().map(|state| &state.samples).collect();
        let found = check::routing(index, &self.compiler, &roots, &samples, with_overlaps);
        for (state, diagnostics) in self.states.iter().zip(found) {
            // A failing case is not a skill, so `skip-invalid` cannot skip it.
            report.has_failed |= diagnostics.iter().any(Diagnostic::is_error);
            state.report(diagnostics, self.policy, report);
        }
    }

    fn refresh(
        &mut self,
        policy: Policy,
        is_saved: &mut dyn FnMut(&Path) -> bool,
    ) -> (Vec<SkillsByPath>, Report) {
        self.dependencies = FileDependencies::default();
        let mut pass = Pass {
            policy,
            is_saved,
            dependencies: &mut self.dependencies,
            report: Report::default(),
        };
        let served = Vec::from_iter(self.states.iter_mut().map(|state| state.refresh(&mut pass)));
        pass.dependencies.is_pending = pass.report.diagnostics.iter().any(Diagnostic::is_temporary);
        (served, pass.report)
    }

    fn last_good(&self) -> Vec<SkillsByPath> {
        let states = self.states.iter();
        states.map(|state| state.served.clone()).collect()
    }

    /// Compiles `served`, and if that succeeds makes it the last good version.
    fn serve(&mut self, served: Vec<SkillsByPath>, report: &mut Report) -> Option<Index> {
        let skills = names::merge(&self.all_roots(), &served, report);
        let skills = Vec::from_iter(skills.iter().map(AsRef::as_ref));
        let samples = Vec::from_iter(self.states.iter().flat_map(|it| it.samples.iter()));
        let compiled = self.compiler.compile_with_samples(&skills, &samples);
        let too_large = |error| report.fail([discover::too_large(&self.states[0].root, &error)]);
        let index = compiled.map_err(too_large).ok()?;
        for (state, served) in self.states.iter_mut().zip(served) {
            state.served = served;
            state.report(state.samples.unknown_skills(&index), self.policy, report);
        }
        Some(index)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("roots", &self.roots())
            .finish_non_exhaustive()
    }
}
