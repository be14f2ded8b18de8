//! The `skills` binary, run as a user would.

mod check;
mod config;
mod inject;
mod listing;
mod setup;
mod user;
