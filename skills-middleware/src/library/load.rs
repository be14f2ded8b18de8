//! Libraries that are loaded at run time.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use skills_build::{Diagnostic, Error, IntoRoots, Loader, MemoryFiles};

use super::debounce::Trigger;
use super::listeners::Subscription;
use super::reloader::{Reloader, lock};
use super::{Library, Skills};

/// How often [`Skills::reload`] waits for a rule file, before it leaves the change to a later reload.
const MAX_WAITS: usize = 4;

impl Skills {
    /// Reads a directory of skills, or several, with the parser and index that `skills!` uses.
    ///
    /// ```no_run
    /// let skills = skills_middleware::Skills::load(["skills", "~/.claude/skills"])?;
    /// # Ok::<(), skills_middleware::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a root is missing, a skill is invalid, or there are no skills. The error shows every
    /// problem as the build would.
    pub fn load(roots: impl IntoRoots) -> Result<Self, Error> {
        Self::load_with(Loader::new(roots))
    }

    /// Like [`Self::load`], with a loader's options, such as skipping invalid skills.
    ///
    /// # Errors
    ///
    /// If the loader refuses the library.
    pub fn load_with(mut loader: Loader) -> Result<Self, Error> {
        let loaded = loader.load()?;
        let given = loader.given_roots().into_iter();
        let labels = given.map(|root| root.display().to_string()).collect();
        Ok(Self::reloading(Reloader::new(loaded, loader, labels)))
    }

    /// Loads skills from memory, such as rows of a database or an uploaded archive.
    ///
    /// ```
    /// use skills_middleware::{MemoryFiles, Skills};
    ///
    /// let pto = |days| format!("---\nname: pto\ndescription: Paid time off.\n---\nWe have {days} days.");
    /// let skills = Skills::from_files(MemoryFiles::new([("pto/SKILL.md", pto(25))])?)?;
    /// skills.replace(MemoryFiles::new([("pto/SKILL.md", pto(30))])?)?;
    /// assert_eq!(skills.snapshot().get("pto").unwrap().instructions(), "We have 30 days.");
    /// # Ok::<(), skills_middleware::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a skill is invalid. There need not be any skills.
    pub fn from_files(files: MemoryFiles) -> Result<Self, Error> {
        Self::load_with(Loader::from_files(files).allow_empty(true))
    }

    /// Replaces all the files of a library that was loaded from memory, in one step, for this handle
    /// and all its clones. Any warnings are then in [`Self::diagnostics`].
    ///
    /// # Errors
    ///
    /// If a skill is invalid, or the library is not from memory. The earlier skills stay in use.
    pub fn replace(&self, files: MemoryFiles) -> Result<(), Error> {
        let reloader = self.reloader().filter(|reloader| reloader.is_in_memory());
        let refusal = "only skills that were loaded from memory can be replaced";
        reloader
            .ok_or(Diagnostic::error("", refusal))?
            .replace(files)
    }

    pub(super) fn reloading(reloader: Reloader) -> Self {
        Self::new(Library {
            current: Arc::clone(&reloader.current),
            reloader: Some(Arc::new(reloader)),
        })
    }

    /// The tenant's reloader if the handle has a tenant, and otherwise the library's.
    pub(super) fn reloader(&self) -> Option<&Arc<Reloader>> {
        let layer = self.layer.as_ref().map(|layer| &layer.library);
        layer.unwrap_or(&self.library).reloader.as_ref()
    }

    /// The directories that [`Self::reload`] reads. Empty if the library is pinned, in memory,
    /// or embedded in a release binary.
    pub fn roots(&self) -> &[PathBuf] {
        self.reloader()
            .map_or(&[], |reloader| &reloader.roots.paths)
    }

    /// The warnings and errors of the latest load.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.reloader()
            .map_or_else(Vec::new, |reloader| lock(&reloader.diagnostics).clone())
    }

    /// Reads the files that have changed, now, for this handle and all its clones, and returns
    /// the [diagnostics](Self::diagnostics). A skill whose file has become invalid keeps its last
    /// good version. After a change to a `.gitignore` or a `skills.yaml`, it waits
    /// until that file has been unchanged for half a second, if the change would let in a file
    /// that was excluded.
    pub fn reload(&self) -> Vec<Diagnostic> {
        for _ in 0..MAX_WAITS {
            match self.reloader().and_then(|it| it.reload(Trigger::Call)) {
                Some(wait) => thread::sleep(wait),
                None => break,
            }
        }
        self.diagnostics()
    }

    /// [`Loader::validate_file`], for a library that has [roots](Self::roots).
    #[cfg(feature = "tools")]
    pub(crate) fn validate_file(&self, root: usize, path: &str, bytes: &[u8]) -> Result<(), Error> {
        self.reloader().map_or(Ok(()), |reloader| {
            lock(&reloader.loader).validate_file(root, path, bytes)
        })
    }

    /// [`Loader::reserves`].
    #[cfg(feature = "tools")]
    pub(crate) fn reserves(&self, name: &str) -> bool {
        self.reloader()
            .is_some_and(|reloader| lock(&reloader.loader).reserves(name))
    }

    /// [`Loader::routing_errors`], for the whole library.
    #[cfg(feature = "tools")]
    pub(crate) fn routing_errors(&self) -> Vec<Diagnostic> {
        self.reloader().map_or_else(Vec::new, |reloader| {
            // Taken first, so that no reload comes between the loader and its index.
            let loader = lock(&reloader.loader);
            loader.routing_errors(&reloader.current.load().index)
        })
    }

    /// Calls `listener` after each reload that changes the library. A listener that holds a clone
    /// of this handle keeps the library alive. One that panics does not stop reloads or other listeners.
    pub fn on_reload(&self, listener: impl Fn() + Send + Sync + 'static) {
        if let Some(reloader) = self.reloader().or(self.library.reloader.as_ref()) {
            lock(&reloader.subscriptions).push(self.subscribe(listener));
        }
    }

    /// Like [`Self::on_reload`], until the [`Subscription`] is dropped.
    pub fn subscribe(&self, listener: impl Fn() + Send + Sync + 'static) -> Subscription {
        let libraries = [&self.library]
            .into_iter()
            .chain(self.layer.as_ref().map(|layer| &layer.library));
        let reloaders = libraries.filter_map(|library| library.reloader.as_ref());
        Subscription::new(listener, reloaders.map(|reloader| &reloader.listeners))
    }
}
