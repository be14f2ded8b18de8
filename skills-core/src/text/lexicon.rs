//! What is known about a word apart from any library: its stem, and how specific it is.
//!
//! `lexicon.bin` holds both for the commonest English words, so that most words are never stemmed.
//! `cargo run -p xtask -- lexicon` generates it from the order of the vocabulary of
//! bert-base-uncased (Devlin et al., 2018; copyright Google, Apache-2.0).

use frostem::{Algorithm, Stemmer};

use super::words::Word;
use crate::hash;
use crate::table::Table;

static COMMON_WORDS: Table<'static, 8> = Table(include_bytes!("lexicon.bin"));

/// Words up to this frequency rank say nothing about a topic.
const EMPTY_RANK: f32 = 30.0;
/// Words from this frequency rank on are as specific as unknown ones.
const SPECIFIC_RANK: usize = 8000;
const NUMBER_SPECIFICITY: u8 = 51;
/// Longer words are identifiers or data, not English.
const LONGEST_STEMMED: usize = 32;

/// A stem's hash, with the specificity of the word that it came from in the low byte.
#[derive(Clone, Copy)]
pub(crate) struct Term(u64);

impl Term {
    #[inline]
    pub(crate) fn of(word: Word<'_>) -> Self {
        match COMMON_WORDS.get(word.hash) {
            Some(bytes) => Self(u64::from_le_bytes(bytes)),
            None if word.text.iter().all(u8::is_ascii_digit) => {
                Self::new(word.hash, NUMBER_SPECIFICITY)
            }
            None => Self::new(stem_hash(word.text).unwrap_or(word.hash), u8::MAX),
        }
    }

    fn new(stem: u64, specificity: u8) -> Self {
        Self(stem & !0xFF | u64::from(specificity))
    }

    /// The same for all forms of a word.
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        self.0 & !0xFF
    }

    /// From 0 for "the" to 1 for "kubernetes".
    #[inline]
    pub(crate) fn specificity(self) -> f32 {
        f32::from(self.0 as u8) * (1.0 / 255.0)
    }
}

fn stem_hash(word: &[u8]) -> Option<u64> {
    // No suffix that the stemmer removes ends in another letter.
    if !word.is_ascii() || !b"cdegilmnrsty".contains(&word.last()?.to_ascii_lowercase()) {
        return None;
    }
    let mut buffer = [0; LONGEST_STEMMED];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    let stem = Stemmer::new(Algorithm::English).stem(str::from_utf8(lower).ok()?);
    Some(hash::word(&stem))
}

/// The bytes of `lexicon.bin`, from distinct English words in order of falling frequency.
pub fn build(words: &[&str]) -> Vec<u8> {
    let scale = libm::logf(SPECIFIC_RANK as f32 / EMPTY_RANK);
    let entry = |(word, rank): (&&str, usize)| {
        let specificity = (libm::logf(rank as f32 / EMPTY_RANK) / scale).clamp(0.0, 1.0);
        let hash = hash::word(word);
        let stem = stem_hash(word.as_bytes()).unwrap_or(hash);
        (
            hash,
            Term::new(stem, (specificity * 255.0) as u8).0.to_le_bytes(),
        )
    };
    let (keys, values): (Vec<_>, Vec<_>) = words.iter().zip(1..=SPECIFIC_RANK).map(entry).unzip();
    Table::build(&keys, &values)
}
