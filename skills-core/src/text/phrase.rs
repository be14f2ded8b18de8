//! Keys by which a message finds the triggers that it contains word for word.
//!
//! The trigger table has two kinds of entry. A trigger's first word leads to a mask of the lengths
//! of the triggers that start so, and a whole trigger's key leads to its skills.

use super::dictionary::Row;
use super::lexicon::Entry;
use super::links;
use super::term::{EVERYDAY, TOPICAL, Term};
use super::words::{self, Link, Word};
use crate::hash;

/// Only this many words of a trigger count: one for each bit of a mask.
pub(crate) const LONGEST: usize = 32;

/// A trigger, as the index knows it.
#[derive(Clone, Copy)]
pub(crate) struct Phrase {
    pub(crate) first_word: u64,
    pub(crate) words: usize,
    /// With its own sentence ends, as in "React vs. Vue", and with none.
    pub(crate) keys: [u64; 2],
}

impl Phrase {
    /// `None` for a single everyday word, which is too weak a sign to select a skill.
    pub(crate) fn of(trigger: &str) -> Option<Self> {
        let (mut terms, mut is_english, mut keys) = (Vec::new(), false, [START; 2]);
        let mut add = |word: Word<'_>| {
            if !word.is_part && terms.len() < LONGEST {
                is_english = Row::english(word.hash).is_some();
                let term = Entry::term_of(word);
                keys = [
                    extend(keys[0], term, word.link),
                    extend(keys[1], term, Link::Next),
                ];
                terms.push(term);
            }
        };
        // Routing skips the links in a message, so a trigger's links could never match.
        links::for_each_outside(trigger, |text| words::split(text, &mut add));
        let first = terms.first()?;
        // The translation of a foreign word is too rough a guide to how common the word is.
        let least = if is_english { EVERYDAY } else { TOPICAL };
        (terms.len() > 1 || first.specificity() >= least).then(|| Self {
            first_word: first.key(),
            words: terms.len(),
            keys,
        })
    }
}

/// The key of a phrase before its first word.
pub(crate) const START: u64 = 1;

/// The key of a phrase that is one word longer. The end of a sentence changes it, so that "Thanks
/// for the review. Code follows" does not have the trigger "review code".
#[inline]
pub(crate) fn extend(key: u64, word: Term, link: Link) -> u64 {
    let is_broken = link == Link::Sentence && key != START;
    hash::pair(key, word.key() ^ u64::from(is_broken))
}
