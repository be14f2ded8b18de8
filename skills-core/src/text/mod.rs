//! Text analysis, the same for skills and for messages.

pub(crate) mod lexicon;
pub(crate) mod sentences;
pub(crate) mod words;
