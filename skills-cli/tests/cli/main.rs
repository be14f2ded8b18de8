//! The `skills` binary, run as a user would.

mod listing;
mod user;
