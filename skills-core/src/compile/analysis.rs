//! Counts the terms of one skill, field by field.

use std::fmt;

use super::meaning::Encoder;
use super::sharded::Sharded;
use super::source::Source;
use crate::interner::Interner;
use crate::text::lexicon::Entry;
use crate::text::phrase::Phrase;
use crate::text::term::{self, TOPICAL, Term};
use crate::text::vector::Stored;
use crate::text::words::{self, Link, Word};
use crate::{Definition, hash};

/// A part of a skill that routing reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The name, the title and the name of the folder.
    Name,
    /// The description, `when_to_use`, tags and triggers.
    Description,
    /// What other skills' descriptions send to this one: "For invoices, see billing."
    Referral,
    /// The instructions.
    Instructions,
    /// The sample messages that need the skill.
    Samples,
}

pub(crate) const FIELDS: [Field; 5] = [
    Field::Name,
    Field::Description,
    Field::Referral,
    Field::Instructions,
    Field::Samples,
];

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Name => "name",
            Self::Description => "description",
            Self::Referral => "referral",
            Self::Instructions => "instructions",
            Self::Samples => "samples",
        })
    }
}

/// How often a term occurs in each field.
pub(crate) type Counts = [u8; FIELDS.len()];

/// All that the index needs from a skill's text.
#[derive(Clone)]
pub(crate) struct Analysis {
    /// The terms that occur outside the instructions.
    pub(super) summary: Sharded<Counts>,
    /// The others, which are most of a library's terms and need only one count.
    pub(super) instructions: Sharded<u8>,
    /// The number of words in each field.
    pub(super) lengths: [u32; FIELDS.len()],
    pub(super) triggers: Box<[Phrase]>,
    /// The centroid, then the skill's other vectors.
    pub(super) vectors: Vec<Stored>,
}

impl Analysis {
    /// All zero for a term that the skill lacks.
    pub(crate) fn counts(&self, key: u64) -> Counts {
        let elsewhere = || in_instructions(self.instructions.get(key).unwrap_or(0));
        self.summary.get(key).unwrap_or_else(elsewhere)
    }
}

#[inline(always)]
pub(super) fn in_instructions(count: u8) -> Counts {
    let mut counts = [0; FIELDS.len()];
    counts[Field::Instructions as usize] = count;
    counts
}

#[derive(Default)]
pub(crate) struct Analyser {
    /// Every word seen in any instructions, and its term, so that each is stemmed once.
    words: Interner,
    stems: Vec<Term>,
    encoder: Encoder,
    terms: Interner,
    counts: Vec<Counts>,
    lengths: [u32; FIELDS.len()],
}

impl Analyser {
    pub(crate) fn analyse(&mut self, source: &Source<'_>) -> Analysis {
        let skill = source.skill;
        self.add_names(skill);
        for sentence in &source.sentences {
            self.add(Field::Description, sentence.claim);
        }
        for tag in &skill.tags {
            self.add(Field::Description, tag);
        }
        for topic in &source.referrals {
            self.add(Field::Referral, topic);
        }
        let triggers = skill.triggers.iter().map(|it| (Field::Description, &**it));
        let samples = source.samples.iter().map(|&it| (Field::Samples, it));
        let examples = Vec::from_iter(triggers.chain(samples).map(|(field, text)| {
            self.add(field, text);
            self.encoder.direction()
        }));
        let summary_terms = self.counts.len();
        self.add(Field::Instructions, &skill.instructions);

        let (summary, others) = self.terms.keys().split_at(summary_terms);
        let (counts, other_counts) = self.counts.split_at(summary_terms);
        let other_counts = other_counts
            .iter()
            .map(|it| it[Field::Instructions as usize]);
        let analysis = Analysis {
            summary: Sharded::new(summary, counts),
            instructions: Sharded::new(others, &Vec::from_iter(other_counts)),
            lengths: std::mem::take(&mut self.lengths),
            triggers: skill
                .triggers
                .iter()
                .flat_map(|it| Phrase::of(it))
                .collect(),
            vectors: self.encoder.skill(source, &examples),
        };
        self.terms.clear();
        self.counts.clear();
        analysis
    }

    /// The three names mostly repeat each other, so each of their words counts once.
    fn add_names(&mut self, skill: &Definition) {
        const NAME: usize = Field::Name as usize;
        self.add(Field::Name, &skill.name);
        let length = self.lengths[NAME];
        for other in [&skill.title, &skill.folder] {
            if *other != skill.name {
                self.add(Field::Name, other);
            }
        }
        self.lengths[NAME] = length;
        self.counts.iter_mut().for_each(|counts| counts[NAME] = 1);
    }

    fn add(&mut self, field: Field, text: &str) {
        let is_summary = matches!(field, Field::Name | Field::Description | Field::Samples);
        let field = field as usize;
        let mut previous = None;
        self.encoder.rows.clear();
        words::split(text, |word| {
            let term = if is_summary {
                self.count_variants(field, word)
            } else {
                self.term_of(word)
            };
            let key = term.key();
            // A message's stop words are looked up only in pairs.
            if is_summary || !term.is_stop_word() {
                self.count(field, key);
            }
            // Pairs such as "the file" would be half of the index, and tell little in a body.
            let pairs = if is_summary || term.specificity() >= TOPICAL {
                Some(key)
            } else {
                None
            };
            match (word.link, previous, pairs) {
                (Link::Alias, ..) => return,
                (Link::Next, Some(first), Some(_)) => {
                    self.count(field, hash::unordered(first, key))
                }
                _ => {}
            }
            previous = pairs;
            self.lengths[field] += 1;
        });
    }

    /// Lets a message find the word in translation, by its first letters, or joined to the last.
    /// Returns the word's own term.
    fn count_variants(&mut self, field: usize, word: Word<'_>) -> Term {
        let (entry, joined) = self.encoder.add(word);
        let terms = [entry.translation, joined].map(|row| Some(row?.term().key()));
        for key in terms.into_iter().chain([term::prefix_key(word)]).flatten() {
            self.count(field, key);
        }
        entry.term
    }

    #[inline(always)]
    fn term_of(&mut self, word: Word<'_>) -> Term {
        let number = self.words.intern(word.hash);
        if number == self.stems.len() {
            self.stems.push(Entry::term_of(word));
        }
        self.stems.as_slice()[number]
    }

    #[inline(always)]
    fn count(&mut self, field: usize, key: u64) {
        let number = self.terms.intern(key);
        if number == self.counts.len() {
            self.counts.push([0; FIELDS.len()]);
        }
        let count = &mut self.counts.as_mut_slice()[number][field];
        *count = count.saturating_add(1);
    }
}
