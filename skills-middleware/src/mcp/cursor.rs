//! Pages of skills. A cursor is the last name seen, so it survives a reload between two pages.

use rmcp::model::PaginatedRequestParams;
use skills_core::Skill;

use crate::tools::page::MAX_ITEMS;

/// The page that `request` asks for, and the cursor of the next. `skills` are sorted by name.
pub(super) fn page<'a>(
    skills: impl Iterator<Item = Skill<'a>>,
    request: Option<PaginatedRequestParams>,
) -> (Vec<Skill<'a>>, Option<String>) {
    let after = request
        .and_then(|request| request.cursor)
        .unwrap_or_default();
    let mut rest = skills.skip_while(|skill| skill.name() <= after.as_str());
    let page: Vec<_> = rest.by_ref().take(MAX_ITEMS).collect();
    let next = rest
        .next()
        .and(page.last())
        .map(|last| last.name().to_owned());
    (page, next)
}
