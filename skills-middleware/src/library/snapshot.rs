//! One version of a library.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arc_swap::Guard;
use skills_core::{Reason, Routing, Skill, SkillId, Subset, View};

use super::Version;
use super::filter::Scope;
use super::layer::LayerVersion;

/// One version of a library, as a handle's filters show it. Reloads never change it.
///
/// It converts into [`Skills`](crate::Skills) and into an [`Injector`](crate::Injector), which
/// then stay on that version.
pub struct Snapshot {
    /// A guard touches no shared counter, so threads that route do not slow each other.
    pub(super) version: Guard<Arc<Version>>,
    pub(super) scope: Option<Arc<Scope>>,
    pub(super) subset: Option<Arc<Subset>>,
    pub(super) layer: Option<LayerVersion>,
    pub(crate) routing: Routing,
}

impl Snapshot {
    /// The skills, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = Skill<'_>> {
        self.view().skills()
    }

    /// Finds a skill by its name, or by its folder's name where that is unambiguous.
    pub fn get(&self, name: impl AsRef<str>) -> Option<Skill<'_>> {
        self.view().get(name.as_ref())
    }

    /// Finds a skill by its name alone.
    pub fn by_name(&self, name: impl AsRef<str>) -> Option<Skill<'_>> {
        self.view().by_name(name.as_ref())
    }

    /// The same as [`Skill::explain`], which reads the version that the skill came from.
    pub fn explain(&self, text: &str, skill: Skill<'_>) -> Vec<Reason> {
        skill.explain(text)
    }

    /// The settings that [`route`](Self::route) applies.
    pub fn routing(&self) -> Routing {
        self.routing
    }

    /// Where a skill's file is: below its root as that was given, or relative to it if embedded.
    pub fn location(&self, skill: Skill<'_>) -> String {
        match self.version_of(skill).roots.labels.get(skill.root()) {
            Some(root) => format!("{}/{}", root.trim_end_matches(['/', '\\']), skill.path()),
            None => skill.path().to_owned(),
        }
    }

    /// The absolute path of the folder that holds a skill's file. `None` for a skill in memory or in
    /// an archive, and for an embedded one, also in a debug build, so that all builds prompt alike.
    pub(crate) fn folder(&self, skill: Skill<'_>) -> Option<PathBuf> {
        let roots = &self.version_of(skill).roots;
        roots.labels.get(skill.root())?;
        let file = std::path::absolute(roots.paths.get(skill.root())?.join(skill.path())).ok()?;
        // An archive is a file where the path has a folder.
        let is_archive = |folder: &Path| folder.extension().is_some() && folder.is_file();
        file.parent()
            .filter(|folder| !folder.ancestors().any(is_archive))
            .map(PathBuf::from)
    }

    /// Tells this view from those of other tenants. It is the same in every version of the library.
    pub(crate) fn scope_id(&self) -> u128 {
        let filters = self.filters().len();
        self.scope.as_ref().map_or(0, |scope| scope.id)
            ^ self
                .layer
                .as_ref()
                .map_or(0, |layer| layer.scope_id(filters))
    }

    /// The directory or archive that one of these skills was read from.
    pub fn root(&self, skill: Skill<'_>) -> Option<&Path> {
        Some(self.version_of(skill).roots.paths.get(skill.root())?)
    }

    /// The directories that this version was read from, apart from a tenant's. Empty for what a
    /// release binary embeds.
    pub fn roots(&self) -> &[PathBuf] {
        &self.version.roots.paths
    }

    /// What narrows this view, which is the same in every version of the library.
    pub(crate) fn filters(&self) -> &[super::Filter] {
        self.scope.as_ref().map_or(&[], |scope| &scope.filters)
    }

    /// The whole library, whatever the view.
    #[cfg(feature = "tools")]
    pub(crate) fn index(&self) -> &skills_core::Index {
        &self.version.index
    }

    pub(crate) fn view(&self) -> View<'_> {
        let shared = self.version.index.view(self.subset.as_deref());
        match &self.layer {
            Some(layer) => shared.with_layer(&layer.version.index, layer.subset.as_ref()),
            None => shared,
        }
    }

    pub(crate) fn skill(&self, id: SkillId) -> Skill<'_> {
        self.view().skill(id)
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let layer = self.layer.as_ref().map(|it| it.version.index.fingerprint());
        self.version.index.fingerprint() ^ layer.unwrap_or(0).rotate_left(1)
    }

    /// The tenant's library or the shared one, whichever holds `skill`.
    pub(super) fn version_of(&self, skill: Skill<'_>) -> &Version {
        match &self.layer {
            Some(layer) if skill.id().is_in_layer() => &layer.version,
            _ => &self.version,
        }
    }
}

// `Guard` is not `Clone`, to make its users choose between a new load and the same version.
impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self {
            version: Guard::from_inner(Arc::clone(&self.version)),
            scope: self.scope.clone(),
            subset: self.subset.clone(),
            layer: self.layer.clone(),
            routing: self.routing,
        }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.iter().map(|skill| skill.name());
        f.debug_list().entries(names).finish()
    }
}
