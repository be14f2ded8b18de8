//! From a selection to the text that a request gains. Nothing here knows a wire format.
//!
//! [`pipeline`] takes each request through these steps:
//!
//! 1. [`transcript`] finds the turns in which the person said something, in the [`stripped`] texts.
//! 2. [`history`] reads the journal's [`record`] of what earlier turns gained.
//! 3. [`replay`] has the [`planner`] decide what each other turn gains, given the [`holdings`] so far.
//! 4. [`edits`] places that text, as [`render`] writes it, and escapes forged tags.
//! 5. [`history`] records the result, and [`report`] describes it.

mod async_injector;
mod blocks;
mod cache;
mod edits;
mod gain;
mod history;
mod holdings;
mod injector;
mod pipeline;
mod planner;
mod record;
mod render;
mod replay;
mod report;
mod request;
mod second_opinion;
mod settings;
mod stripped;
mod transcript;

pub use async_injector::AsyncInjector;
#[cfg(feature = "http")]
pub(crate) use edits::{Edit, escapes};
pub use gain::InjectionKind;
#[cfg(feature = "http")]
pub(crate) use history::Receipt;
pub use injector::{Injector, UnknownSkill};
#[cfg(feature = "http")]
pub(crate) use pipeline::{Pipeline, complete};
#[cfg(feature = "http")]
pub(crate) use render::Piece;
pub use report::{Injected, Injection};
#[cfg(feature = "http")]
pub(crate) use request::{RequestContext, UserMessage};
pub use settings::Mode;
