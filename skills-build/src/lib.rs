//! A directory of agent skills in, an index or diagnostics out.
//!
//! A [`Loader`] finds the skills under its roots, parses and validates them, and compiles them to
//! one index. Build scripts, run-time loading, live reloads and the `skills` command all go through
//! it, so they agree on what a library holds. Problems are [`Diagnostic`]s, which read like rustc's.

mod diagnostic;
mod embed;
mod error;
mod last_good;
mod left_out;
mod library;
mod limits;
mod loaded;
mod loader;
mod packaging;
mod parse;
mod read;
mod roots;
mod routing;
mod secrets;
mod settling;
mod shelf;
mod source;
mod suggest;
mod tree;
#[cfg(feature = "write")]
pub mod write;
mod wsl;
mod yaml;

pub use diagnostic::Diagnostic;
pub use embed::embed;
pub use error::Error;
pub use left_out::{LeftOut, Omission};
pub use loaded::Loaded;
pub use loader::Loader;
pub use parse::parse;
pub use roots::IntoRoots;
pub use routing::{Case, Measures};
pub use suggest::suggest_skill;
pub use wsl::WslPath;
