//! The `skills` binary, run as a user would.

mod config;
mod listing;
mod setup;
mod user;
