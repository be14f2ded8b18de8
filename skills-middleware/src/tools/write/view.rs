//! Keeps what a tenant writes in its own view of the library.

use skills_core::{Compiler, Definition, Skill};

use crate::tools::output::Failure;
use crate::{Filter, Snapshot};

pub(super) fn check(new: &Definition, skills: &Snapshot) -> Result<(), Failure> {
    check_tags(new, skills)?;
    // Filters judge compiled skills.
    let alone = Compiler::default().compile(&[new]);
    let allows = |skill: Skill<'_>| skills.filters().iter().all(|filter| filter.allows(skill));
    if alone.is_ok_and(|index| index.skills().all(allows)) {
        return Ok(());
    }
    let message = "the skill would be outside the part of the library that you can use; \
                   give it the `subfolder` or `tags` that the listed skills have";
    Err(Failure::new("outside_view", message))
}

/// Where tags decide who sees a skill, any tag but the view's own may be another tenant's.
fn check_tags(new: &Definition, skills: &Snapshot) -> Result<(), Failure> {
    let own: Vec<_> = skills
        .filters()
        .iter()
        .flat_map(Filter::named_tags)
        .collect();
    let old = skills.get(&new.name);
    let is_allowed = |tag: &String| {
        own.contains(&tag.to_lowercase().as_str())
            || old.is_some_and(|old| old.tags().any(|had| had == tag))
    };
    if own.is_empty() || new.tags.iter().all(is_allowed) {
        return Ok(());
    }
    let message = format!("only these tags can be added here: {}", own.join(", "));
    Err(Failure::new("outside_view", message))
}
