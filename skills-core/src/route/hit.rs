//! A term that a message and a library have in common.

use std::ops::Range;

use crate::index::postings::Store;

/// A hit's weight of 1, as an integer.
pub(super) const UNIT: f32 = 1024.0;
/// Turns a sum of weights times impacts into a score: 1 for a rare word in a description.
pub(super) const SCORE_SCALE: f32 = 1.0 / (UNIT * 100.0);

/// How words of a message are like words of a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Likeness {
    /// Forms of the same word.
    Word,
    /// Two words that stand together in both.
    Pair,
    /// A word in another language, by its English.
    Translation,
    /// A word that no skill has, by its first four letters.
    Prefix,
    /// A whole trigger.
    Trigger,
}

impl Likeness {
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Word | Self::Trigger => 1.0,
            Self::Translation => 0.8,
            Self::Pair => 0.55,
            Self::Prefix => 0.4,
        }
    }
}

/// A term of the message that the library has.
#[derive(Clone)]
pub(super) struct Hit {
    pub(super) key: u64,
    /// Leads to its postings.
    pub(super) value: [u8; 4],
    pub(super) weight: i16,
    pub(super) likeness: Likeness,
    pub(super) specificity: f32,
    /// Which words of the message it came from.
    pub(super) words: Range<u16>,
}

impl Hit {
    /// What it adds to a skill's score, before [`SCORE_SCALE`].
    pub(super) fn score(&self, postings: Store<'_>, skill: usize) -> i32 {
        let [impact] = postings.get(&self.value).impacts([skill]);
        i32::from(impact) * i32::from(self.weight)
    }
}
