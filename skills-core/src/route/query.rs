//! Looks up the terms of a message in an index.

use crate::index::layout::Section;
use crate::index::postings::Postings;
use crate::interner::Interner;
use crate::table::Table;
use crate::text::lexicon::Term;
use crate::text::words::{self, Link};
use crate::{Index, hash};

/// A weight of 1, as an integer.
const UNIT: f32 = 2048.0;
/// Turns a sum of weights times impacts into a BM25 score.
pub(super) const SCORE_SCALE: f32 = 4.0 / (UNIT * 255.0);
/// How many bytes of each end of a message are read.
const WINDOW: usize = 2048;

/// A term of the message that the library has.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    value: u32,
    pub(super) weight: u16,
    pub(super) rarity: f32,
    pub(super) specificity: f32,
    pub(super) is_pair: bool,
}

impl Hit {
    pub(super) fn postings(self, index: &Index) -> Postings<'_> {
        Postings::read(self.value, index.section(Section::Postings), index.len()).0
    }
}

#[derive(Default)]
pub(super) struct Query {
    seen: Interner,
    pub(super) hits: Vec<Hit>,
    /// The sum of the words' specificities.
    pub(super) mass: f32,
}

impl Query {
    pub(super) fn read(&mut self, index: &Index, text: &str) {
        self.seen.clear();
        self.hits.clear();
        self.mass = 0.0;
        let (head, rest) = text.split_at(text.floor_char_boundary(WINDOW));
        let tail = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(WINDOW))..];
        for part in [head, tail] {
            let mut previous = None;
            words::split(part, |word| {
                let term = Term::of(word);
                if self.seen.insert(term.key()) {
                    let known = self.look_up(index, term.key(), term.specificity(), false);
                    self.mass += term.specificity()
                        * if known || word.text.is_ascii() {
                            1.0
                        } else {
                            0.1
                        };
                }
                if word.link == Link::Alias {
                    return;
                }
                if let (Some(first), Link::Next) = (previous.replace(term), word.link) {
                    let key = hash::pair(first.key(), term.key());
                    if self.seen.insert(key) {
                        self.look_up(
                            index,
                            key,
                            first.specificity().midpoint(term.specificity()),
                            true,
                        );
                    }
                }
            });
        }
    }

    fn look_up(&mut self, index: &Index, key: u64, specificity: f32, is_pair: bool) -> bool {
        let Some(value) = Table(index.section(Section::Terms))
            .get(key)
            .map(u32::from_le_bytes)
        else {
            return false;
        };
        let rarity =
            f32::from(Postings::read(value, index.section(Section::Postings), index.len()).1)
                / 255.0;
        let weight = rarity * (0.3 + 0.7 * specificity.sqrt()) * if is_pair { 0.5 } else { 1.0 };
        self.hits.push(Hit {
            value,
            weight: (weight * UNIT) as u16,
            rarity,
            specificity,
            is_pair,
        });
        true
    }
}
