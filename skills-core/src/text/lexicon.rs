//! What is known about a word apart from any library.

use tinyvec::ArrayVec;

use super::dictionary::Row;
use super::term::{self, TOPICAL, Term};
use super::words::{Link, Word};
use crate::hash;

const NUMBER_SPECIFICITY: f32 = 0.2;
/// In a script without spaces, two characters that no dictionary has are seldom a word.
const FRAGMENT_SPECIFICITY: f32 = 0.4;

/// A word's entry in the lexicon.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) term: Term,
    pub(crate) origin: Origin,
    /// The English words that give its meaning: itself, its translation, or its parts.
    pub(crate) rows: ArrayVec<[Row; 3]>,
    /// The English for a word of another language, unless that is a stop word.
    pub(crate) translation: Option<Row>,
}

/// Which dictionary has a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    English,
    Foreign,
    Unknown,
}

impl Entry {
    /// The term of [`Entry::of`], without the work of finding a meaning.
    pub(crate) fn term_of(word: Word<'_>) -> Term {
        Row::english(word.hash).map_or_else(|| Self::other(word).term, Row::term)
    }

    fn of(word: Word<'_>) -> Self {
        if let Some(row) = Row::english(word.hash) {
            return Self::english(row.term(), row);
        }
        let mut entry = Self::other(word);
        if entry.origin == Origin::Unknown {
            entry.split_into_parts(word);
        }
        entry
    }

    #[inline]
    pub(crate) fn english(term: Term, row: Row) -> Self {
        Self {
            term,
            origin: Origin::English,
            rows: ArrayVec::from_array_len([row; 3], 1),
            translation: None,
        }
    }

    /// For a word that the English dictionary lacks as it is written.
    fn other(word: Word<'_>) -> Self {
        let stem = term::stem_hash(word.text).unwrap_or(word.hash);
        let unknown = |specificity| Self {
            term: Term::new(stem, specificity),
            origin: Origin::Unknown,
            rows: ArrayVec::new(),
            translation: None,
        };
        if word.text.iter().all(u8::is_ascii_digit) {
            unknown(NUMBER_SPECIFICITY)
        } else if let Some(row) = Row::translation(word.hash) {
            let mut entry = unknown(row.term().specificity());
            entry.origin = Origin::Foreign;
            entry.translate(row);
            entry
        } else if let Some(row) = Row::english(stem) {
            Self::english(Term::new(stem, 1.0), row)
        } else if word.is_unspaced() {
            unknown(FRAGMENT_SPECIFICITY)
        } else {
            unknown(1.0)
        }
    }

    fn translate(&mut self, row: Row) {
        if !row.term().is_stop_word() {
            self.rows.push(row);
            self.translation.get_or_insert(row);
        }
    }

    /// Reads a compound or an inflected word by the longest known words that it starts with:
    /// "overdraft", "Wettervorhersage". They must make up most of it.
    fn split_into_parts(&mut self, word: Word<'_>) {
        const SHORTEST_PART: usize = 3;
        const LONGEST_WORD: usize = 40;
        if word.text.len() > LONGEST_WORD || word.text.iter().any(u8::is_ascii_digit) {
            return;
        }
        let (mut split, mut rest) = (*self, word.text);
        while split.rows.len() < split.rows.capacity() {
            let part = (SHORTEST_PART..=rest.len()).rev().find_map(|length| {
                let hash = hash::word(&rest[..length]);
                let english = Row::english(hash).map(|row| (length, row, Origin::English));
                english.or_else(|| Some((length, Row::translation(hash)?, Origin::Foreign)))
            });
            let Some((length, row, origin)) = part else {
                break;
            };
            match origin {
                Origin::Foreign => split.translate(row),
                _ => split.rows.push(row),
            }
            rest = &rest[length..];
        }
        if rest.len() * 2 < word.text.len() {
            *self = split;
        }
        if word.is_unspaced() {
            self.translation = None;
        }
    }
}

/// Looks up words, and remembers up to `RECENT` of them. A library's jargon recurs, and is slow to
/// stem and split.
#[derive(Default)]
pub(crate) struct Lexicon<const RECENT: usize = 8192> {
    recent: Vec<Option<(u64, Entry)>>,
}

impl<const RECENT: usize> Lexicon<RECENT> {
    #[inline(always)]
    pub(crate) fn entry(&mut self, word: Word<'_>) -> Entry {
        match self.recent.get(word.hash as usize % RECENT) {
            Some(&Some((hash, entry))) if hash == word.hash => entry,
            _ => self.remember(word),
        }
    }

    fn remember(&mut self, word: Word<'_>) -> Entry {
        let entry = Entry::of(word);
        self.recent.resize(RECENT, None);
        self.recent[word.hash as usize % RECENT] = Some((word.hash, entry));
        entry
    }
}

/// Finds two words in a row that are also written as one: "log in" and "login".
#[derive(Default)]
pub(crate) struct Joiner {
    /// The unfinished hash of the last word, if it can start a compound.
    first: Option<u64>,
}

impl Joiner {
    /// The word that `word` forms with the one before it.
    #[inline]
    pub(crate) fn join(&mut self, word: Word<'_>, term: Term) -> Option<Row> {
        let can_start = term.specificity() >= TOPICAL && !word.is_part;
        let first = std::mem::replace(&mut self.first, can_start.then_some(word.state))?;
        if word.link != Link::Next || !(2..=4).contains(&word.text.len()) {
            return None;
        }
        Row::english(hash::mix(hash::extend(first, word.text)))
    }
}
