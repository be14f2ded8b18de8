//! From a selection to the text that a request gains.
//!
//! Nothing here knows a wire format. Each request is replayed from its first user turn, so what a
//! turn gains depends on no later turn, and every request is a prefix of the next.

mod addition;
mod blocks;
mod budget;
mod conversation;
mod injector;
mod memo;
mod replay;
mod report;
pub(crate) mod tags;
mod turn_text;
mod wrapping;

pub(crate) use conversation::{Circumstances, Edit, UserText};
pub use conversation::{Conversation, Turn};
pub use injector::{Injector, Mode, UnknownSkill};
pub use report::{Injected, Injection, InjectionKind};
#[cfg(feature = "http")]
pub(crate) use wrapping::Piece;
pub(crate) use wrapping::Wrapping;
