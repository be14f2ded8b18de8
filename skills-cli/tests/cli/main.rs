//! The `skills` binary, run as a user would.

mod listing;
mod setup;
mod user;
