//! Injection into HTTP requests, in a client or a server.
//!
//! [`endpoint`] picks the requests to read, [`rewrite`] reads and edits one, and [`layer`] and the
//! adapters put that in front of a service.

mod encoding;
mod endpoint;
mod layer;
#[cfg(feature = "reqwest")]
mod reqwest;
mod rewrite;
#[cfg(feature = "rig")]
mod rig;

pub use layer::{HttpSkillsLayer, HttpSkillsService};
pub use rewrite::BodyTooLarge;

/// The most that a body may hold, as sent and once decompressed.
const MAX_BODY_BYTES: usize = 64 << 20;
