//! Counts the terms of one skill, field by field.

use crate::interner::Interner;
use crate::text::lexicon::Term;
use crate::text::sentences;
use crate::text::words::{self, Link};
use crate::{Definition, hash};

pub(super) const FIELDS: usize = 3;
const NAME: usize = 0;
const DESCRIPTION: usize = 1;
const BODY: usize = 2;

/// All that the index needs from a skill's text. It does not depend on the other skills.
#[derive(Clone, Default)]
pub(super) struct Analysis {
    pub(super) terms: Box<[u64]>,
    /// For each term, how often it occurs in each field.
    pub(super) counts: Box<[[u8; FIELDS]]>,
    /// The number of words in each field.
    pub(super) lengths: [u32; FIELDS],
}

/// A hash of everything that [`Analyser::analyse`] reads.
pub(super) fn key(skill: &Definition) -> u64 {
    let texts = [
        &skill.name,
        &skill.title,
        &skill.folder,
        &skill.description,
        &skill.when_to_use,
        &skill.instructions,
    ];
    let seed = hash::pair(skill.tags.len() as u64, skill.hidden_from_model.into());
    let texts = texts.into_iter().chain(&skill.tags).chain(&skill.triggers);
    texts.fold(seed, |state, text| hash::content(state, text.as_bytes()))
}

#[derive(Default)]
pub(super) struct Analyser {
    /// Every word seen in any skill, and its term, so that each is stemmed once.
    words: Interner,
    stems: Vec<u64>,
    terms: Interner,
    counts: Vec<[u8; FIELDS]>,
    lengths: [u32; FIELDS],
}

impl Analyser {
    pub(super) fn analyse(&mut self, skill: &Definition) -> Analysis {
        if skill.hidden_from_model {
            return Analysis::default();
        }
        for name in [&skill.name, &skill.title, &skill.folder] {
            self.add(NAME, name);
        }
        self.counts.iter_mut().for_each(|counts| counts[NAME] = 1);
        for text in [&skill.description, &skill.when_to_use] {
            for sentence in sentences::split(text).filter(|s| !sentences::is_exclusion(s)) {
                self.add(DESCRIPTION, sentence);
            }
        }
        for phrase in skill.triggers.iter().chain(&skill.tags) {
            self.add(DESCRIPTION, phrase);
        }
        self.add(BODY, &skill.instructions);
        let analysis = Analysis {
            terms: self.terms.keys().into(),
            counts: self.counts.as_slice().into(),
            lengths: std::mem::take(&mut self.lengths),
        };
        self.terms.clear();
        self.counts.clear();
        analysis
    }

    fn add(&mut self, field: usize, text: &str) {
        let mut previous = 0;
        words::split(text, |word| {
            let number = self.words.intern(word.hash);
            if number == self.stems.len() {
                self.stems.push(Term::of(word).key());
            }
            let key = self.stems.as_slice()[number];
            self.count(field, key);
            match word.link {
                Link::Alias => return,
                Link::Next => self.count(field, hash::pair(previous, key)),
                Link::First => {}
            }
            previous = key;
            self.lengths[field] += 1;
        });
    }

    fn count(&mut self, field: usize, key: u64) {
        let number = self.terms.intern(key);
        if number == self.counts.len() {
            self.counts.push([0; FIELDS]);
        }
        let count = &mut self.counts.as_mut_slice()[number][field];
        *count += (*count < u8::MAX) as u8;
    }
}
