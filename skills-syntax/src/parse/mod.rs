//! One file's text in, a skill or diagnostics out.

mod folder;
pub(crate) mod frontmatter;
mod header;
mod hidden;
mod input;
pub(crate) mod keys;
mod links;
pub(crate) mod markdown;
mod openai_yaml;
mod recognise;
pub(crate) mod sections;
pub(crate) mod skill;
pub(crate) mod spec;
mod triggers;
mod unsupported;

pub use hidden::check_hidden_text;
pub use input::Input;
pub use links::{dangling_links, path_like_words};
pub use recognise::{declares_a_skill, format_of, is_misnamed_skill};
pub use skill::{parse, parse_skill};
pub use unsupported::unsupported_features;
