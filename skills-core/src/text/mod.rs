//! Text analysis, the same for skills and for messages.

pub(crate) mod lexicon;
pub(crate) mod markdown;
pub(crate) mod phrase;
pub(crate) mod request;
pub(crate) mod sentences;
pub(crate) mod words;
