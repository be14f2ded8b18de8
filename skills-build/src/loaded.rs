//! The result of a load.

use skills_core::Index;

use crate::{Diagnostic, LeftOut};

/// A compiled library, and what there is to say about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The skills and their search index.
    pub index: Index,
    /// Warnings, and the errors of skills that were skipped or keep their last good version.
    pub diagnostics: Vec<Diagnostic>,
    /// The files and folders under the roots that are not in the index.
    pub left_out: Vec<LeftOut>,
}
