//! Checks that a compiled library routes as its authors mean it to.

mod cases;
mod measures;
mod overlap;

pub use cases::Case;
pub use measures::Measures;
pub(crate) use overlap::find as overlaps;

use skills_core::Index;

use crate::Diagnostic;
use crate::library::Report;
use crate::shelf::{Policy, Shelf};

/// Runs each root's cases, and reports them with the `overlaps` of its skills.
pub(crate) fn check(
    index: &Index,
    overlaps: Vec<(usize, Diagnostic)>,
    shelves: &[Shelf],
    policy: Policy,
    report: &mut Report,
) {
    let mut found = Vec::from_iter(shelves.iter().map(|shelf| cases::run(&shelf.root, index)));
    // A failing case is not a skill, so `skip-invalid` cannot skip it.
    report.has_failed |= found.iter().any(|errors| !errors.is_empty());
    for (root, warning) in overlaps {
        found[root].push(warning);
    }
    for (shelf, diagnostics) in shelves.iter().zip(found) {
        shelf.report(diagnostics, policy, report);
    }
}
