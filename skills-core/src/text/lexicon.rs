//! What is known about a word apart from any library: its stem, how specific it is, and for a
//! word of another language, what it is in English.
//!
//! `xtask lexicon` generates the three tables. `NOTICE` credits their sources.

use frostem::{Algorithm, Stemmer};

use super::words::{self, Word};
use crate::hash;
use crate::interner::Interner;
use crate::table::Table;

/// The commonest English words, which are thus never stemmed.
static COMMON: Table<'static, TERM> = Table::read(include_bytes!("common.bin"));
/// Common words of other languages, each with a position in [`GLOSSES`].
static FOREIGN: Table<'static, 2, 2> = Table::read(include_bytes!("foreign.bin"));
static GLOSSES: &[u8] = include_bytes!("glosses.bin");

/// The bytes of a [`Term`].
const TERM: usize = 6;
/// Words up to this frequency rank say nothing about a topic.
const EMPTY_RANK: f32 = 30.0;
/// Words from this frequency rank on are as specific as unknown ones.
const SPECIFIC_RANK: usize = 8000;
/// Words less specific than this, such as "with", "how" and "please", name no topic.
pub(crate) const TOPICAL: f32 = 0.3;
/// A word less specific than this, one of the commonest 4,000 or so, is an everyday word.
pub(crate) const EVERYDAY: f32 = 0.88;
const NUMBER_SPECIFICITY: u8 = 51;
/// Longer words are identifiers or data, not English.
const LONGEST_STEMMED: usize = 32;

/// Forty bits of a stem's hash, then a byte for the specificity of the word that it came from.
#[derive(Clone, Copy)]
pub(crate) struct Term(u64);

/// A word's entry in the lexicon.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) term: Term,
    /// The English for a word of another language, unless that is a word such as "the".
    pub(crate) gloss: Option<Term>,
}

impl Entry {
    #[inline]
    pub(crate) fn of(word: Word<'_>) -> Self {
        Self::of_common(word).unwrap_or_else(|| Self::of_uncommon(word))
    }

    #[inline]
    fn of_common(word: Word<'_>) -> Option<Self> {
        Some(Self {
            term: Term::from_bytes(COMMON.get(word.hash)?),
            gloss: None,
        })
    }

    fn of_uncommon(word: Word<'_>) -> Self {
        if word.text.iter().all(u8::is_ascii_digit) {
            return Self {
                term: Term::new(word.hash, NUMBER_SPECIFICITY),
                gloss: None,
            };
        }
        let position = FOREIGN.get(word.hash).map(u16::from_le_bytes);
        let gloss = position.and_then(|at| GLOSSES.as_chunks().0.get(usize::from(at)));
        let gloss = gloss.copied().map(Term::from_bytes);
        let stem = stem_hash(word.text).unwrap_or(word.hash);
        Self {
            term: Term::new(stem, gloss.map_or(u8::MAX, |gloss| gloss.0 as u8)),
            gloss: gloss.filter(|gloss| !gloss.is_empty()),
        }
    }
}

/// The entries of some words seen lately. A library's jargon recurs, and stemming it is slow.
///
/// Each is its word's hash, its term, and its gloss or zero. As plain zeros, the memory is not
/// touched until it is used, which a program's first route would wait for.
pub(crate) struct Recent(Box<[[u64; 3]]>);

impl Recent {
    const WORDS: usize = 2048;

    /// The same as [`Entry::of`].
    #[inline]
    pub(crate) fn entry(&mut self, word: Word<'_>) -> Entry {
        Entry::of_common(word).unwrap_or_else(|| {
            let [hash, term, gloss] = &mut self.0[word.hash as usize % Self::WORDS];
            if *hash != word.hash {
                let entry = Entry::of_uncommon(word);
                (*hash, *term, *gloss) =
                    (word.hash, entry.term.0, entry.gloss.map_or(0, |it| it.0));
            }
            Entry {
                term: Term(*term),
                gloss: (*gloss != 0).then_some(Term(*gloss)),
            }
        })
    }
}

impl Default for Recent {
    fn default() -> Self {
        Self(vec![[0; 3]; Self::WORDS].into())
    }
}

impl Term {
    fn new(stem: u64, specificity: u8) -> Self {
        Self(stem >> 24 << 8 | u64::from(specificity))
    }

    #[inline]
    fn from_bytes([a, b, c, d, e, f]: [u8; TERM]) -> Self {
        Self(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
    }

    /// A term for an English word, with its specificity from its frequency rank.
    fn ranked(word: &str, rank: usize) -> [u8; TERM] {
        let specificity =
            libm::logf(rank as f32 / EMPTY_RANK) / libm::logf(SPECIFIC_RANK as f32 / EMPTY_RANK);
        let stem = stem_hash(word.as_bytes()).unwrap_or(hash::word(word));
        let [bytes @ .., _, _] = Self::new(stem, (specificity * 255.0) as u8).0.to_le_bytes();
        bytes
    }

    /// The same for all forms of a word.
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        hash::mix(self.0 >> 8)
    }

    /// Whether it is one of the few words, such as "the" and "with", that say nothing of a topic.
    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 as u8 == 0
    }

    /// From 0 for "the" to 1 for "kubernetes".
    #[inline]
    pub(crate) fn specificity(self) -> f32 {
        f32::from(self.0 as u8) * (1.0 / 255.0)
    }
}

/// A key for how a longer word begins, which most typos and borrowed words leave alone.
#[inline]
pub(crate) fn prefix_key(word: Word<'_>) -> Option<u64> {
    match *word.text {
        [a, b, c, d, _, ..] if a.is_ascii_alphabetic() => Some(hash::mix(u64::from_le_bytes([
            a | 0x20,
            b | 0x20,
            c | 0x20,
            d | 0x20,
            0,
            0,
            0,
            1,
        ]))),
        // Greek, Cyrillic, Hebrew and Arabic, whose endings the stemmer does not know.
        [a @ 0xCE..=0xDB, b, c, d, e, f, g, h, _, ..] => {
            Some(hash::mix(u64::from_le_bytes([a, b, c, d, e, f, g, h])))
        }
        _ => None,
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

/// The bytes of `common.bin`, from distinct words and their frequency ranks.
pub fn build_common(words: &[(&str, usize)]) -> Vec<u8> {
    let common = words.iter().filter(|&&(_, rank)| rank <= SPECIFIC_RANK);
    let entries = common.map(|&(word, rank)| (hash::word(word), Term::ranked(word, rank)));
    let (keys, values): (Vec<_>, Vec<_>) = entries.unzip();
    Table::<TERM>::build(&keys, &values)
}

/// The bytes of `foreign.bin` and `glosses.bin`, from each word, its English, and the frequency
/// rank of that.
pub fn build_foreign(entries: &[(&str, &str, usize)]) -> [Vec<u8>; 2] {
    let (mut keys, mut values) = (Interner::default(), Vec::new());
    let (mut english, mut glosses) = (Interner::default(), Vec::new());
    for &(foreign, gloss, rank) in entries {
        words::split(foreign, |word| {
            if keys.insert(word.hash) {
                if english.insert(hash::word(gloss)) {
                    glosses.extend(Term::ranked(gloss, rank));
                }
                values.push((english.intern(hash::word(gloss)) as u16).to_le_bytes());
            }
        });
    }
    [Table::<2, 2>::build(keys.keys(), &values), glosses]
}
