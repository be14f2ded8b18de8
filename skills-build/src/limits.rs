//! The sizes past which a library is refused.

pub(crate) const SKILL_FILE_BYTES: u64 = 1 << 20;
pub(crate) const YAML_BYTES: usize = 64 << 10;
pub(crate) const YAML_DEPTH: usize = 32;
/// What all the aliases of one document may expand to.
pub(crate) const YAML_ALIAS_BYTES: usize = 256 << 10;
pub(crate) const SUPPORTING_FILES: usize = 4096;
pub(crate) const SUPPORTING_BYTES: u64 = 64 << 20;
pub(crate) const FOLDER_DEPTH: usize = 32;
/// Locating a problem scans its file, so their number is bounded to keep parsing linear.
pub(crate) const DIAGNOSTICS_PER_FILE: usize = 50;
