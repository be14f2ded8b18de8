//! Looks up a message's words in the dictionary, and corrects those that are misspelt.

use crate::text::dictionary::Row;
use crate::text::lexicon::{Entry, Joiner, Lexicon, Origin};
use crate::text::term::{self, Term};
use crate::text::words::Link;
use crate::text::{request, spelling};

/// A correction takes hundreds of lookups. More unknown words than this are not typing errors.
const MOST_CORRECTIONS: usize = 3;

/// A word of a message.
#[derive(Clone, Copy)]
pub(super) struct Token {
    /// The word's entry in the dictionary, or that of its corrected spelling.
    pub(super) entry: Entry,
    /// The key of its first letters.
    pub(super) prefix: Option<u64>,
    /// The word that it forms with the one before it.
    pub(super) joined: Option<Row>,
    pub(super) link: Link,
    pub(super) is_part: bool,
    pub(super) is_ascii: bool,
    pub(super) is_corrected: bool,
}

/// Adds a token for every word that routing reads.
pub(super) fn read(
    message: &str,
    lexicon: &mut Lexicon,
    is_in_library: impl Fn(Term) -> bool,
    tokens: &mut Vec<Token>,
) {
    let (mut joiner, mut corrections) = (Joiner::default(), 0);
    request::for_each_word(message, |word| {
        let (mut entry, mut is_corrected) = (lexicon.entry(word), false);
        // A word that the library has is spelt right, whatever the dictionary says.
        if entry.origin == Origin::Unknown
            && corrections < MOST_CORRECTIONS
            && spelling::applies_to(word)
            && !is_in_library(entry.term)
        {
            corrections += 1;
            if let Some(row) = spelling::correct(word, |row| is_in_library(row.term())) {
                (entry, is_corrected) = (Entry::english(row.term(), row), true);
            }
        }
        tokens.push(Token {
            entry,
            prefix: term::prefix_key(word),
            joined: joiner.join(word, entry.term),
            link: word.link,
            is_part: word.is_part,
            is_ascii: word.text.is_ascii(),
            is_corrected,
        });
    });
}
