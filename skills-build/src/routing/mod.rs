//! Checks that a compiled library routes as its authors mean it to.

mod cases;
mod measures;
mod overlap;

pub use cases::Case;
pub use measures::Measures;

use skills_core::{Compiler, Index};

use crate::Diagnostic;
use crate::library::Report;
use crate::shelf::{Policy, Shelf};

/// Runs each root's cases, and warns of skills that get in each other's way.
pub(crate) fn check(
    index: &Index,
    compiler: &Compiler,
    shelves: &[Shelf],
    policy: Policy,
    report: &mut Report,
) {
    let roots: Vec<_> = shelves.iter().map(|shelf| &shelf.root).collect();
    let mut found: Vec<Vec<Diagnostic>> =
        roots.iter().map(|root| cases::run(root, index)).collect();
    // A failing case is not a skill, so `skip-invalid` cannot skip it.
    report.has_failed |= found.iter().any(|errors| !errors.is_empty());
    for (root, warning) in overlap::find(index, compiler, &roots) {
        found[root].push(warning);
    }
    for (shelf, diagnostics) in shelves.iter().zip(found) {
        shelf.report(diagnostics, policy, report);
    }
}
