//! Looks up the terms of a message in an index.

use std::ops::Range;

use super::hit::{Hit, Likeness, UNIT};
use crate::index::layout::Section;
use crate::index::postings::UNIT_WEIGHT;
use crate::interner::Interner;
use crate::table::Table;
use crate::text::lexicon::{self, Entry, Recent};
use crate::text::words::Link;
use crate::text::{phrase, request};
use crate::{Index, hash};

/// The weight of each word of a trigger, on top of the words' own.
const TRIGGER_WORD: f32 = 0.1;

/// A word of the message.
#[derive(Clone, Copy)]
pub(super) struct Token {
    entry: Entry,
    prefix: Option<u64>,
    link: Link,
    is_part: bool,
    is_ascii: bool,
}

/// What a message has in common with a library. Reading another message reuses its memory.
#[derive(Default)]
pub(super) struct Query {
    tokens: Vec<Token>,
    recent: Recent,
    seen: Interner,
    /// In the order of the message, and then its triggers.
    pub(super) hits: Vec<Hit>,
    vocabulary: Vocabulary,
}

/// How much of a message the library has words for.
#[derive(Default)]
struct Vocabulary {
    /// Sums of the specificities of distinct words.
    known: f32,
    unknown: f32,
    /// Those of the unknown words that are in another script, and have no English.
    opaque: f32,
    /// How many more words of other languages it has only in English than it has as they are.
    translated: i32,
}

impl Query {
    pub(super) fn read(&mut self, index: &Index, message: &str) {
        self.tokens.clear();
        self.seen.clear();
        self.hits.clear();
        self.vocabulary = Vocabulary::default();
        request::for_each_word(message, |word| {
            self.tokens.push(Token {
                entry: self.recent.entry(word),
                prefix: lexicon::prefix_key(word),
                link: word.link,
                is_part: word.is_part,
                is_ascii: word.text[0].is_ascii(),
            });
        });
        self.find_terms(&Table::read(index.section(Section::Terms)));
        let postings = index.postings();
        self.hits.iter().for_each(|hit| postings.warm(&hit.value));
        self.find_triggers(Table::read(index.section(Section::Triggers)));
    }

    /// The summed specificities of all the words, and of those that the library lacks.
    ///
    /// An unknown word is a sign of another topic, but less so in another language, and hardly at
    /// all in a script without spaces, where most pairs of characters are not words.
    pub(super) fn masses(&self) -> (f32, f32) {
        let words = &self.vocabulary;
        let unknown =
            words.unknown * if words.translated >= 2 { 0.4 } else { 1.0 } + words.opaque * 0.1;
        (words.known + unknown, unknown)
    }

    fn find_terms(&mut self, terms: &Table<'_, 5>) {
        let mut before = 0;
        for key in self.tokens.iter().map(|token| token.entry.term.key()) {
            terms.warm(key);
            terms.warm(hash::unordered(before, key));
            before = key;
        }
        let mut previous = 0;
        for at in 0..self.tokens.len() {
            let token = self.tokens[at];
            let term = token.entry.term;
            if self.seen.insert(term.key()) {
                self.find_word(terms, token, at);
            }
            if token.link == Link::Next {
                let first = self.tokens[previous].entry.term;
                let specificity = (first.specificity() + term.specificity()) / 2.0;
                let key = hash::unordered(first.key(), term.key());
                self.find(terms, key, Likeness::Pair, specificity, previous..at + 1);
            }
            if token.link != Link::Alias {
                previous = at;
            }
        }
    }

    fn find_word(&mut self, terms: &Table<'_, 5>, token: Token, at: usize) {
        let Entry { term, gloss } = token.entry;
        let specificity = term.specificity();
        let mut find = |key, likeness| self.find(terms, key, likeness, specificity, at..at + 1);
        let is_known = find(term.key(), Likeness::Word);
        let is_translated = gloss.is_some_and(|gloss| find(gloss.key(), Likeness::Translation));
        if let (false, Some(prefix)) = (is_known || is_translated, token.prefix) {
            find(prefix, Likeness::Prefix);
        }
        let words = &mut self.vocabulary;
        if gloss.is_some() {
            words.translated += if is_known {
                -1
            } else {
                i32::from(is_translated)
            };
        }
        *match (is_known || is_translated, token.is_ascii || gloss.is_some()) {
            (true, _) => &mut words.known,
            (false, true) => &mut words.unknown,
            (false, false) => &mut words.opaque,
        } += specificity;
    }

    /// Adds a hit if the library has `key`, and says whether it does.
    #[inline(always)]
    fn find(
        &mut self,
        terms: &Table<'_, 5>,
        key: u64,
        likeness: Likeness,
        specificity: f32,
        words: Range<usize>,
    ) -> bool {
        let Some([value @ .., rarity]) = terms.get(key) else {
            return false;
        };
        if likeness == Likeness::Word || self.seen.insert(key) {
            let emphasis = (specificity + 0.05).sqrt() * prominence(words.start, self.tokens.len());
            let weight = f32::from(rarity) * (UNIT / UNIT_WEIGHT) * likeness.weight() * emphasis;
            let words = words.start as u16..words.end as u16;
            self.hits.push(Hit {
                key,
                value,
                weight: weight as i16,
                likeness,
                specificity,
                words,
            });
        }
        true
    }

    fn find_triggers(&mut self, triggers: Table<'_, 4>) {
        if triggers.is_empty() {
            return;
        }
        let whole_words = self
            .tokens
            .iter()
            .zip(0..)
            .filter(|(token, _)| !token.is_part);
        let mut rest = whole_words.map(|(token, at)| (token.entry.term.key(), at));
        while let Some((first_word, start)) = rest.next() {
            let mut lengths = triggers.get(first_word).map_or(0, u32::from_le_bytes);
            let mut key = phrase::START;
            for (word, at) in [(first_word, start)].into_iter().chain(rest.clone()) {
                if lengths == 0 {
                    break;
                }
                key = phrase::extend(key, word);
                if lengths & 1 != 0
                    && let Some(value) = triggers.get(key)
                    && self.seen.insert(key)
                {
                    let words: Range<u16> = start..at + 1;
                    let weight = (TRIGGER_WORD * UNIT * words.len() as f32) as i16;
                    self.hits.push(Hit {
                        key,
                        value,
                        weight,
                        likeness: Likeness::Trigger,
                        specificity: 0.0,
                        words,
                    });
                }
                lengths >>= 1;
            }
        }
    }
}

/// People say what they want first, or after a long preamble last. From 1 down to a half.
#[inline]
fn prominence(position: usize, words: usize) -> f32 {
    const HALFWAY: usize = 10;
    const PREAMBLE: usize = 20;
    let distance = position.min(words - position + PREAMBLE);
    0.45 + 0.55 * HALFWAY as f32 / (HALFWAY + distance) as f32
}
