//! The index format and the router behind `skills-middleware`.

mod definition;

pub use definition::{Definition, Format, SupportingFile};
