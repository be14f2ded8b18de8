//! Directories in, an index or diagnostics out.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::{Compiler, Index};

use crate::library::{self, Report};
use crate::shelf::{Policy, Served, Shelf};
use crate::tree::{Root, Seen};
use crate::{Diagnostic, Error, IntoRoots, LeftOut, roots, routing};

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
    shelves: Vec<Shelf>,
    policy: Policy,
    allow_empty: bool,
    compiler: Compiler,
    /// `None` until the first load.
    seen: Option<Seen>,
}

/// A compiled library, and what there is to say about it.
#[non_exhaustive]
pub struct Loaded {
    /// The skills and their search index.
    pub index: Index,
    /// Warnings, and the errors of skills that were skipped or keep their last good version.
    pub diagnostics: Vec<Diagnostic>,
    /// The files and folders under the roots that are not in the index.
    pub left_out: Vec<LeftOut>,
}

impl Loader {
    /// A loader for `roots`, of which the first that has a name wins. A root may start with `~`.
    pub fn new(roots: impl IntoRoots) -> Self {
        let shelf = |(position, given): (usize, PathBuf)| {
            Shelf::new(Root {
                position,
                path: roots::resolve(&given, Path::new("")),
                given,
            })
        };
        Self {
            shelves: roots
                .into_roots()
                .into_iter()
                .enumerate()
                .map(shelf)
                .collect(),
            policy: Policy::default(),
            allow_empty: false,
            compiler: Compiler::default(),
            seen: None,
        }
    }

    /// Looks for relative roots in `base`. Diagnostics still show them as they were given.
    #[must_use]
    pub fn relative_to(mut self, base: impl Into<PathBuf>) -> Self {
        let base = base.into();
        for Shelf { root, .. } in &mut self.shelves {
            root.path = roots::resolve(&root.given, &base);
        }
        self
    }

    /// Holds every root to the Agent Skills specification, as `strict` in `skills.yaml` does one.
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

    /// Lets [`load`](Self::load) succeed with no skills, for when they may yet arrive.
    #[must_use]
    pub fn allow_empty(mut self, on: bool) -> Self {
        self.allow_empty = on;
        self
    }

    /// Takes the skills of `index`, compiled earlier from the same roots, as the last good versions
    /// for [`reload`](Self::reload).
    pub fn remember(&mut self, index: &Index) {
        for skill in index.skills() {
            if let Some(shelf) = self.shelves.get_mut(skill.root()) {
                shelf
                    .served
                    .insert(skill.path().to_owned(), Arc::new(skill.into()));
            }
        }
    }

    /// The roots as they were written.
    pub fn given_roots(&self) -> Vec<PathBuf> {
        self.shelves
            .iter()
            .map(|shelf| shelf.root.given.clone())
            .collect()
    }

    /// Where the roots are. [`Skill::root`](skills_core::Skill::root) is a position in this list.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.shelves
            .iter()
            .map(|shelf| shelf.root.path.clone())
            .collect()
    }

    /// Reads, validates and compiles the library.
    ///
    /// # Errors
    ///
    /// With every problem found, if a root is missing, a skill is invalid or there is no skill.
    pub fn load(&mut self) -> Result<Loaded, Error> {
        let (served, mut report) = self.refresh(self.policy);

        if served.iter().all(Served::is_empty) && !self.allow_empty && !report.has_failed {
            report.fail(
                self.shelves
                    .iter()
                    .map(|shelf| library::empty(&shelf.root.given)),
            );
        }
        if self.shelves.is_empty() {
            report.fail([Diagnostic::error("", "no skills directory was given")
                .with_help("name one, such as `skills`")]);
        }
        let index = if report.has_failed {
            None
        } else {
            self.serve(served, &mut report)
        };
        match index {
            Some(index) => Ok(Loaded {
                index,
                diagnostics: report.diagnostics,
                left_out: report.left_out,
            }),
            None => Err(Error::new(report.diagnostics)),
        }
    }

    /// Loads the library as a build does: also runs the cases in each root's `cases.jsonl`, and
    /// warns of skills that routing cannot keep apart.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and with every case that fails.
    pub fn check(&mut self) -> Result<Loaded, Error> {
        let mut loaded = self.load()?;
        let mut report = Report::default();
        routing::check(
            &loaded.index,
            &self.compiler,
            &self.shelves,
            self.policy,
            &mut report,
        );
        loaded.diagnostics.append(&mut report.diagnostics);
        if report.has_failed {
            return Err(Error::new(loaded.diagnostics));
        }
        Ok(loaded)
    }

    /// Applies every valid change. An invalid skill, or a root that has gone, keeps its last good
    /// version, and the error is among the diagnostics.
    pub fn reload(&mut self) -> Loaded {
        let (served, mut report) = self.refresh(Policy {
            keep_last_good: true,
            ..self.policy
        });
        let index = self.serve(served, &mut report).or_else(|| {
            let last_good = self
                .shelves
                .iter()
                .map(|shelf| shelf.served.clone())
                .collect();
            self.serve(last_good, &mut Report::default())
        });
        let index = index.expect("the last good versions have compiled before");
        Loaded {
            index,
            diagnostics: report.diagnostics,
            left_out: report.left_out,
        }
    }

    /// Whether anything may have changed since the last load or reload. It reads no file and lists
    /// no folder, so it suits polling.
    pub fn is_stale(&self) -> bool {
        self.seen.as_ref().is_none_or(Seen::is_stale)
    }

    /// What to watch, as of the last load, even one that failed: the roots that exist, the targets
    /// of links that leave them, and git's ignore files above them. None is inside another.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let roots = self.roots();
        let real_roots: Vec<_> = roots.iter().flat_map(|root| root.canonicalize()).collect();
        let is_covered = |path: &PathBuf| {
            !roots.contains(path) && real_roots.iter().any(|root| path.starts_with(root))
        };
        let mut inputs: Vec<_> = self
            .seen
            .iter()
            .flat_map(|seen| &seen.inputs)
            .filter(|path| !is_covered(path))
            .cloned()
            .collect();
        inputs.dedup_by(|path, folder| path.starts_with(folder) && !roots.contains(path));
        inputs
    }

    fn refresh(&mut self, policy: Policy) -> (Vec<Served>, Report) {
        let seen = self.seen.insert(Seen::default());
        let mut report = Report::default();
        let served = self
            .shelves
            .iter_mut()
            .map(|shelf| shelf.refresh(policy, seen, &mut report))
            .collect();
        (served, report)
    }

    /// Compiles `served`, and if that succeeds makes it the last good version.
    fn serve(&mut self, served: Vec<Served>, report: &mut Report) -> Option<Index> {
        let roots: Vec<_> = self.shelves.iter().map(|shelf| &shelf.root).collect();
        let skills = library::merge(&roots, &served, report);
        let first = roots.first().map_or(Path::new(""), |root| &root.given);
        let compiled =
            library::check_size(first, skills.len(), std::iter::empty()).and_then(|()| {
                self.compiler
                    .compile(&skills)
                    .map_err(|error| library::too_large(first, error.to_string()))
            });
        let index = compiled.map_err(|error| report.fail([error])).ok()?;
        for (shelf, served) in self.shelves.iter_mut().zip(served) {
            shelf.served = served;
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

impl fmt::Debug for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loaded")
            .field("skills", &self.index.len())
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}
