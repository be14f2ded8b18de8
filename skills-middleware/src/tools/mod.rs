//! Tools that let a model find, read, write and run skills.

mod command;

pub use command::{CommandError, Commands};
