//! Views of a library.

use std::collections::BTreeSet;
use std::sync::Arc;

use arc_swap::ArcSwapOption;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use skills_core::{Index, Skill, Subset};

/// Chooses skills by name, tag or category.
///
/// Outside a filter a skill does not exist: it is not routed, mentioned, listed, read or suggested.
/// A filter with nothing in it chooses nothing. To keep customers apart, use a
/// [`Tenant`](crate::Tenant).
///
/// ```
/// use skills_middleware::Filter;
///
/// let support = Filter::categories(["general", "support"]).or(Filter::names(["refunds"]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    pub(crate) names: BTreeSet<String>,
    /// In lower case.
    pub(crate) tags: BTreeSet<String>,
    pub(crate) categories: BTreeSet<String>,
}

impl Filter {
    const NOTHING: Self = Self {
        names: BTreeSet::new(),
        tags: BTreeSet::new(),
        categories: BTreeSet::new(),
    };

    /// The skills with one of these names.
    pub fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            names: collect(names, str::to_owned),
            ..Self::NOTHING
        }
    }

    /// The skills with one of these tags, in any letter case.
    pub fn tags(tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            tags: collect(tags, str::to_lowercase),
            ..Self::NOTHING
        }
    }

    /// The skills in or below one of these folders: `office` includes `office/meetings`.
    pub fn categories(categories: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            categories: collect(categories, |path| path.trim_matches('/').to_owned()),
            ..Self::NOTHING
        }
    }

    /// The skills that either filter chooses.
    #[must_use]
    pub fn or(mut self, other: Self) -> Self {
        self.names.extend(other.names);
        self.tags.extend(other.tags);
        self.categories.extend(other.categories);
        self
    }

    pub(crate) fn allows(&self, skill: Skill<'_>) -> bool {
        let is_tagged = |tag: &str| self.tags.contains(&tag.to_lowercase());
        let is_within = |folder: &String| {
            let below = skill.category().strip_prefix(folder.as_str());
            below.is_some_and(|below| below.is_empty() || below.starts_with('/'))
        };
        let in_plugin = || {
            self.names
                .contains(&format!("{}:{}", skill.plugin(), skill.name()))
        };
        self.names.contains(skill.name())
            || (!skill.plugin().is_empty() && in_plugin())
            || self.categories.iter().any(is_within)
            || (!self.tags.is_empty() && skill.tags().any(is_tagged))
    }
}

fn collect(
    items: impl IntoIterator<Item = impl AsRef<str>>,
    normalize: impl Fn(&str) -> String,
) -> BTreeSet<String> {
    let items = items.into_iter();
    items.map(|item| normalize(item.as_ref())).collect()
}

/// The filters of a handle, with the skills that they leave of the latest version.
pub(super) struct Scope {
    pub(super) filters: Vec<Filter>,
    /// A digest of the filters that is the same in every process and release.
    pub(super) id: u128,
    latest: ArcSwapOption<(u64, Arc<Subset>)>,
}

impl Scope {
    pub(super) fn narrowing(outer: Option<&Self>, filter: Filter) -> Self {
        let mut filters = outer.map_or_else(Vec::new, |outer| outer.filters.clone());
        filters.push(filter);
        let fields = filters
            .iter()
            .map(|it| json!([it.names, it.tags, it.categories]));
        Self {
            id: digest(&fields.collect()),
            filters,
            latest: ArcSwapOption::empty(),
        }
    }

    pub(super) fn subset(&self, index: &Index) -> Arc<Subset> {
        if let Some((fingerprint, subset)) = self.latest.load().as_deref()
            && *fingerprint == index.fingerprint()
        {
            return Arc::clone(subset);
        }
        let allows = |skill: Skill<'_>| self.filters.iter().all(|filter| filter.allows(skill));
        let subset = Arc::new(index.subset(allows));
        let latest = (index.fingerprint(), Arc::clone(&subset));
        self.latest.store(Some(Arc::new(latest)));
        subset
    }
}

/// A digest that is the same in every process and release.
pub(super) fn digest(value: &Value) -> u128 {
    let bytes = Sha256::digest(value.to_string());
    (bytes.iter().take(16)).fold(0, |id, &byte| id << 8 | u128::from(byte))
}
