//! Reads a message: the terms that it shares with an index, and its vector.

use std::mem::replace;
use std::ops::Range;

use super::hit::{Hit, MatchKind, UNIT};
use super::tables::Tables;
use super::tokens::{self, Token};
use crate::index::layout::Section;
use crate::index::postings::UNIT_WEIGHT;
use crate::interner::Interner;
use crate::text::dictionary::Row;
use crate::text::lexicon::{Lexicon, Origin};
use crate::text::term::{EVERYDAY, Term};
use crate::text::vector::{self, Vector};
use crate::text::words::Link;
use crate::text::{phrase, request};
use crate::{View, hash};

/// The weight of each word of a trigger, on top of the words' own.
const TRIGGER_WORD: f32 = 0.1;
/// How much of each earlier message is read. Its topic is in its opening.
const EARLIER_BYTES: usize = 600;

type TermTable<'a> = Tables<'a, 5>;

/// What a message has in common with a library. Reading another message reuses its memory.
#[derive(Default)]
pub(super) struct Query {
    pub(super) tokens: Vec<Token>,
    /// In the order of the message, and then its triggers.
    pub(super) hits: Vec<Hit>,
    pub(super) mass: Mass,
    /// The English words that give the message its meaning.
    pub(super) rows: Vec<Row>,
    lexicon: Lexicon,
    seen: Interner,
}

/// Sums of the specificities of a message's distinct words.
#[derive(Clone, Copy, Default)]
pub(super) struct Mass {
    pub(super) all: f32,
    /// Of those that no skill has.
    pub(super) unmatched: f32,
    /// Of those that are not English.
    pub(super) foreign: f32,
    /// Of those that have no vector.
    pub(super) without_vector: f32,
}

impl Mass {
    /// A part as a share of the whole, which stays small where the whole is next to nothing.
    pub(super) fn share(self, part: f32) -> f32 {
        part / (self.all + 0.3)
    }
}

impl Query {
    pub(super) fn read(&mut self, view: View<'_>, message: &str) {
        self.tokens.clear();
        self.seen.clear();
        self.hits.clear();
        self.rows.clear();
        self.mass = Mass::default();
        let terms = TermTable::read(view, Section::Terms);
        let is_in_library = |term: Term| terms.get(term.key()).is_some();
        tokens::read(message, &mut self.lexicon, is_in_library, &mut self.tokens);
        let mut previous = 0;
        let words = self.tokens.iter().map(|token| token.entry.term.key());
        terms.prefetch(
            words.flat_map(|key| [key, hash::unordered(replace(&mut previous, key), key)]),
        );
        for token in &self.tokens {
            token.entry.rows.iter().for_each(|&row| self.rows.push(row));
            self.rows.extend(token.joined);
        }
        self.find_terms(&terms);
        self.find_triggers(Tables::read(view, Section::Triggers));
    }

    /// The meaning of earlier messages, of which the latest counts most.
    pub(super) fn embed(&mut self, messages: &[&str]) -> Vector {
        self.rows.clear();
        for message in messages.iter().rev() {
            let opening = &message[..message.floor_char_boundary(EARLIER_BYTES)];
            request::for_each_word(opening, |word| {
                self.rows.extend(self.lexicon.entry(word).rows)
            });
        }
        vector::embed(&self.rows).0
    }

    pub(super) fn triggers(&self) -> impl Iterator<Item = &Hit> {
        let last_first = self.hits.iter().rev();
        last_first.take_while(|hit| hit.kind == MatchKind::Trigger)
    }

    fn find_terms(&mut self, terms: &TermTable<'_>) {
        let mut previous = 0;
        for at in 0..self.tokens.len() {
            let Token {
                entry,
                link,
                joined,
                ..
            } = self.tokens[at];
            if !entry.term.is_stop_word() && self.seen.insert(entry.term.key()) {
                self.find_word(terms, at);
            }
            if link == Link::Next {
                self.find_pair(terms, previous, at);
            }
            if let Some(row) = joined {
                self.find_term(terms, row.term(), MatchKind::Joined, at - 1..at + 1);
            }
            if link != Link::Alias {
                previous = at;
            }
        }
    }

    #[inline(always)]
    fn find_word(&mut self, terms: &TermTable<'_>, at: usize) {
        let token @ Token { entry, .. } = self.tokens[at];
        let kind = if token.is_corrected {
            MatchKind::Typo
        } else {
            MatchKind::Word
        };
        let specificity = entry.term.specificity();
        let mut is_matched = self.find(terms, entry.term.key(), kind, specificity, at..at + 1);
        if let Some(translation) = entry.translation {
            let hits = self.hits.len();
            let is_translated = self.find_term(
                terms,
                translation.term(),
                MatchKind::Translation,
                at..at + 1,
            );
            if is_matched && let Some(hit) = self.hits.get_mut(hits) {
                // It adds to the score, but it is not a second shared word.
                (hit.specificity, hit.is_rare) = (0.0, false);
            }
            is_matched |= is_translated;
        }
        if !is_matched && let Some(prefix) = token.prefix {
            self.find(terms, prefix, MatchKind::Prefix, specificity, at..at + 1);
        }
        let mass_if = |condition| if condition { specificity } else { 0.0 };
        self.mass.all += specificity;
        self.mass.unmatched += mass_if(!is_matched);
        self.mass.foreign += mass_if(entry.origin == Origin::Foreign || !token.is_ascii);
        self.mass.without_vector += mass_if(entry.rows.is_empty());
    }

    #[inline(always)]
    fn find_pair(&mut self, terms: &TermTable<'_>, first: usize, second: usize) {
        let [one, other] = [first, second].map(|at| self.tokens[at].entry.term);
        if one.is_stop_word() && other.is_stop_word() {
            return;
        }
        let specificity = (one.specificity() + other.specificity()) / 2.0;
        let key = hash::unordered(one.key(), other.key());
        self.find(terms, key, MatchKind::Pair, specificity, first..second + 1);
    }

    fn find_term(
        &mut self,
        terms: &TermTable<'_>,
        term: Term,
        kind: MatchKind,
        words: Range<usize>,
    ) -> bool {
        self.find(terms, term.key(), kind, term.specificity(), words)
    }

    /// Says whether the library has `key`, and if so adds a hit, once for each key.
    #[inline(always)]
    fn find(
        &mut self,
        terms: &TermTable<'_>,
        key: u64,
        kind: MatchKind,
        specificity: f32,
        words: Range<usize>,
    ) -> bool {
        let Some((values, rarity)) = terms.get(key) else {
            return false;
        };
        // `find_terms` has already found that a word is new.
        if matches!(kind, MatchKind::Word | MatchKind::Typo) || self.seen.insert(key) {
            let emphasis = (specificity + 0.05).sqrt();
            let weight = rarity * (UNIT / UNIT_WEIGHT) * kind.weight() * emphasis;
            let prominence = prominence(words.start, self.tokens.len());
            // The dictionary has only the common words of other languages.
            let is_foreign = self.tokens[words.start].entry.origin == Origin::Foreign;
            self.hits.push(Hit {
                key,
                values,
                weight: (weight * prominence) as i16,
                kind,
                specificity,
                is_rare: words.len() == 1 && specificity >= EVERYDAY && !is_foreign,
                words: words.start as u16..words.end as u16,
            });
        }
        true
    }

    fn find_triggers(&mut self, triggers: Tables<'_, 4>) {
        if triggers.is_empty() {
            return;
        }
        let mut rest = self
            .tokens
            .iter()
            .zip(0..)
            .filter(|(token, _)| !token.is_part);
        while let Some((first, start)) = rest.next() {
            let mut lengths = triggers.lengths(first.entry.term.key());
            let mut key = phrase::START;
            for (token, at) in [(first, start)].into_iter().chain(rest.clone()) {
                if lengths == 0 {
                    break;
                }
                key = phrase::extend(key, token.entry.term, token.link);
                if lengths & 1 != 0
                    && let Some(values) = triggers.get(key)
                    && self.seen.insert(key)
                {
                    let words: Range<u16> = start..at + 1;
                    let weight = (TRIGGER_WORD * UNIT * words.len() as f32) as i16;
                    self.hits.push(Hit {
                        key,
                        values,
                        weight,
                        kind: MatchKind::Trigger,
                        specificity: 0.0,
                        is_rare: false,
                        words,
                    });
                }
                lengths >>= 1;
            }
        }
    }
}

/// A word's weight by its position: 1 at the start, falling towards 0.45, and a little higher at the
/// end of a long message. People say what they want first or last.
#[inline]
fn prominence(position: usize, words: usize) -> f32 {
    const HALFWAY: usize = 10;
    const PREAMBLE: usize = 20;
    let distance = position.min(words - position + PREAMBLE);
    0.45 + 0.55 * HALFWAY as f32 / (HALFWAY + distance) as f32
}
