//! What each mode allows, judged from the command's text before anything runs.

mod arguments;
pub(super) mod guarded;
mod inspectors;
pub(super) mod read_only;
mod script;

pub(super) use script::Script;

/// Whether `word` is one of the words of `list`.
fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}
