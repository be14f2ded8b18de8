//! One customer's own skills, which lie over a library that all customers share.

use std::fmt;
#[cfg(feature = "load")]
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "load")]
use skills_build::{Error, Loader, MemoryFiles};

use super::Skills;
use super::layer::Layer;

/// A tenant's own skills. Cheap to clone; clones share the skills and their changes.
///
/// Lay them over a shared library with [`Skills::for_tenant`], or for one request with
/// [`GenerateRequest::tenant`](crate::GenerateRequest::tenant) or a `Tenant` in an HTTP request's
/// extensions. Nothing of one tenant is visible to another.
///
/// The `id` keeps tenants apart in journals and in the folders of commands. It must be unique, and
/// stay the same across restarts.
#[derive(Clone)]
pub struct Tenant {
    id: Arc<str>,
    digest: u128,
    skills: Skills,
}

#[cfg(feature = "load")]
impl Tenant {
    /// A tenant whose skills are in memory. There need not be any yet.
    ///
    /// # Errors
    ///
    /// If a skill is invalid.
    pub fn from_files(id: &str, files: MemoryFiles) -> Result<Self, Error> {
        Ok(Self::new(id, Skills::from_files(files)?))
    }

    /// A tenant whose skills are in a folder, which is [untrusted](Loader::untrusted) and may be empty.
    ///
    /// # Errors
    ///
    /// If the folder is missing, or has an invalid skill or a link.
    pub fn load(id: &str, folder: impl AsRef<Path>) -> Result<Self, Error> {
        Skills::load_with(untrusted(folder.as_ref())).map(|skills| Self::new(id, skills))
    }

    /// Like [`Self::load`], and follows edits on a thread of its own.
    ///
    /// # Errors
    ///
    /// As [`Self::load`].
    #[cfg(feature = "watch")]
    pub fn watch(id: &str, folder: impl AsRef<Path>) -> Result<Self, Error> {
        Skills::watch_with(untrusted(folder.as_ref())).map(|skills| Self::new(id, skills))
    }

    fn new(id: &str, skills: Skills) -> Self {
        Self {
            id: id.into(),
            digest: super::filter::digest(&serde_json::json!({ "tenant": id })),
            skills,
        }
    }
}

#[cfg(feature = "load")]
fn untrusted(folder: &Path) -> Loader {
    Loader::new(folder).untrusted(true).allow_empty(true)
}

impl Tenant {
    /// The id that it was given.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tenant's own skills alone: to list, replace or reload them, or to read their diagnostics.
    pub fn skills(&self) -> &Skills {
        &self.skills
    }
}

impl Skills {
    /// This library with `tenant`'s skills over it, in place of any other tenant's. Nothing is
    /// copied or compiled, and changes to either show at once.
    ///
    /// A tenant's skill replaces a shared one of the same name, unless an injector has that one
    /// [always on](crate::Injector::always_on). The filters that this handle has apply to the
    /// shared skills alone, and later ones to all. Reloading, replacing and writing through the
    /// result reach only the tenant's skills.
    #[must_use]
    pub fn for_tenant(&self, tenant: &Tenant) -> Self {
        self.for_tenant_of(self, tenant)
    }

    /// Like [`Self::for_tenant`], for a handle that is `outer` with more filters. Those of `outer` apply
    /// only to shared skills, and the others to the tenant's too.
    pub(crate) fn for_tenant_of(&self, outer: &Self, tenant: &Tenant) -> Self {
        let shared_filters = outer
            .layer
            .as_ref()
            .map_or(outer.filters().len(), |layer| layer.shared_filters);
        let layer = Layer {
            id: tenant.digest,
            library: Arc::clone(&tenant.skills.library),
            shared_filters,
        };
        Self {
            layer: Some(layer),
            ..self.clone()
        }
    }

    /// The same handle, in which no tenant's skill replaces a shared one with one of these names.
    pub(crate) fn protecting(&self, names: &[String]) -> Self {
        Self {
            protected: names.into(),
            ..self.clone()
        }
    }

    /// What may be written through this handle: for a tenant, only its own skills.
    #[cfg(feature = "tools")]
    pub(crate) fn writable(&self) -> Self {
        let Some(layer) = &self.layer else {
            return self.clone();
        };
        let own = Self {
            library: Arc::clone(&layer.library),
            scope: None,
            layer: None,
            ..self.clone()
        };
        self.filters()[layer.shared_filters..]
            .iter()
            .cloned()
            .fold(own, Self::filter)
    }
}

impl PartialEq for Tenant {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.skills.library, &other.skills.library)
    }
}

impl Eq for Tenant {}

impl fmt::Debug for Tenant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tenant").field(&self.id).finish()
    }
}
