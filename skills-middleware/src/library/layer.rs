//! A tenant's own library, as a handle or a snapshot holds it over the shared one.

use std::sync::Arc;

use skills_core::{Index, Subset};

use super::{Filter, Library, Version};

#[derive(Clone)]
pub(super) struct Layer {
    /// A digest of the tenant's id that is the same in every process and release.
    pub(super) id: u128,
    pub(super) library: Arc<Library>,
    /// How many of the handle's filters are for the shared library alone. The rest narrow both.
    pub(super) shared_filters: usize,
}

/// A [`Layer`] at one moment.
#[derive(Clone)]
pub(super) struct LayerVersion {
    id: u128,
    pub(super) version: Arc<Version>,
    pub(super) subset: Option<Subset>,
    pub(super) protected: Arc<[String]>,
    shared_filters: usize,
}

impl Layer {
    /// `filters` are all those of the handle, and `protected` names the skills of `shared` that
    /// cannot be replaced. A tenant has few skills, so the subset is not cached.
    pub(super) fn current(
        &self,
        filters: &[Filter],
        shared: &Index,
        protected: &Arc<[String]>,
    ) -> LayerVersion {
        let version = self.library.current.load_full();
        let (index, own) = (&version.index, &filters[self.shared_filters..]);
        let allowed = || index.subset(|skill| own.iter().all(|filter| filter.allows(skill)));
        let mut subset = (!own.is_empty()).then(allowed);
        for name in protected.iter() {
            if let Some(skill) = index.view(None).by_name(name)
                && shared.view(None).by_name(name).is_some()
            {
                subset.get_or_insert_with(allowed).withdraw(skill.id());
            }
        }
        LayerVersion {
            id: self.id,
            version,
            subset,
            protected: Arc::clone(protected),
            shared_filters: self.shared_filters,
        }
    }
}

impl LayerVersion {
    /// The tenant's part of a journal key, for a handle with this many `filters`. It also depends on how
    /// many of them apply to the tenant's own skills, since that changes which skills are visible.
    pub(super) fn scope_id(&self, filters: usize) -> u128 {
        self.id
            .wrapping_add((filters - self.shared_filters) as u128)
    }
}

impl From<LayerVersion> for Layer {
    fn from(layer: LayerVersion) -> Self {
        Self {
            id: layer.id,
            library: Arc::new(Library::fixed(layer.version)),
            shared_filters: layer.shared_filters,
        }
    }
}
