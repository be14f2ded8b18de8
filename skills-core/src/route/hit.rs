//! A term that a message and a library have in common.

use std::ops::Range;

/// A hit's weight of 1, as an integer.
pub(super) const UNIT: f32 = 1024.0;
/// Turns a sum of weights times impacts into a score: 1 for a rare word in a description.
pub(super) const SCORE_SCALE: f32 = 1.0 / (UNIT * 100.0);

/// How words of a message match a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchKind {
    /// Forms of the same word.
    Word,
    /// Two words that stand together in both.
    Pair,
    /// A word in another language, by its English.
    Translation,
    /// A word that no skill has, by the English word that is one typing error away.
    Typo,
    /// Two words that are also written as one, such as "log in".
    Joined,
    /// A word that no skill has, by its first four letters.
    Prefix,
    /// A whole trigger.
    Trigger,
    /// Different words of related meaning.
    Meaning,
}

impl MatchKind {
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Word | Self::Joined | Self::Trigger | Self::Meaning => 1.0,
            Self::Translation | Self::Typo => 0.8,
            Self::Pair => 0.55,
            Self::Prefix => 0.4,
        }
    }
}

/// What leads to a term's postings in a view's index, and in its layer.
#[derive(Clone, Copy)]
pub(super) struct Values {
    pub(super) base: Option<[u8; 4]>,
    pub(super) layer: Option<[u8; 4]>,
}

/// A term of the message that the library has.
#[derive(Clone)]
pub(super) struct Hit {
    pub(super) key: u64,
    pub(super) values: Values,
    /// In units of [`UNIT`].
    pub(super) weight: i16,
    pub(super) kind: MatchKind,
    pub(super) specificity: f32,
    /// Whether it is a single word that is an everyday word in no language.
    pub(super) is_rare: bool,
    /// Which words of the message it came from.
    pub(super) words: Range<u16>,
}
