//! A directory of agent skills in, an index or diagnostics out.
//!
//! A [`Loader`] finds the skills under its roots, parses and validates them, and compiles them to
//! one index. Build scripts, run-time loading, live reloads and the `skills` command all go through
//! it, so they agree on what a library holds. Problems are [`Diagnostic`]s, which read like rustc's.

mod cargo;
mod check;
mod discover;
mod files;
mod limits;
mod load;
mod loader;
mod reload;
mod roots;

pub use cargo::embed;
pub use check::{Case, Measures, routing_notes};
pub use discover::{LeftOut, Omission};
pub use files::MemoryFiles;
#[doc(hidden)]
pub use files::paths::resolve as resolve_path;
#[cfg(feature = "write")]
#[doc(hidden)]
pub use files::replace::{replace_file, replace_in};
pub use load::{Loaded, embedded_files};
pub use loader::Loader;
pub use reload::Change;
pub use roots::{IntoRoots, WslPath};
#[doc(hidden)]
pub use skills_syntax::options::SAMPLES_FILE_NAME;
#[cfg(feature = "write")]
pub use skills_syntax::write;
pub use skills_syntax::{Diagnostic, Error, closest, parse, suggest_skill, unsupported_features};
