//! Turns each skill's terms into each term's skills, with their scores.

use std::collections::BTreeMap;

use super::analysis::Analysis;
use super::weights::{self, Spread, Weights};
use crate::index::postings::{self, CHUNK, IN_DESCRIPTION, IN_NAME, PLACE, UNIT_WEIGHT};
use crate::interner::Interner;
use crate::table::Table;

/// Turns an impact into a byte. Impacts over 0.64 take a word repeated thirty times.
const IMPACT_SCALE: f32 = 400.0;

/// Four sections of the index.
pub(super) struct Search {
    pub(super) statistics: Vec<u8>,
    pub(super) terms: Vec<u8>,
    pub(super) triggers: Vec<u8>,
    pub(super) postings: Vec<u8>,
}

pub(super) fn invert(skills: &[&Analysis], weights: &Weights) -> Search {
    let routable = skills
        .iter()
        .filter(|skill| !skill.terms.is_empty())
        .count();
    let means: [f32; 4] = std::array::from_fn(|field| {
        let total: u64 = skills
            .iter()
            .map(|skill| u64::from(skill.lengths[field]))
            .sum();
        (total as f32 / routable.max(1) as f32).max(1.0)
    });
    let (terms, numbers) = number_terms(skills);
    let mut lists = Lists::new(terms.keys().len(), &numbers);
    let mut numbers = numbers.as_slice();
    for (id, skill) in skills.iter().enumerate() {
        let own;
        (own, numbers) = numbers.split_at(skill.terms.len());
        lists.add(
            id,
            own,
            &skill.counts,
            weights.for_skill(skill.lengths, means),
        );
    }
    let mut postings = Vec::new();
    let values = lists.map(|list, spread| {
        let [a, b, c, d] = postings::write(&mut postings, list, skills.len());
        let weight = weights.for_term(spread, list.len(), routable) * UNIT_WEIGHT;
        [a, b, c, d, (weight + 1.0) as u8]
    });
    let statistics = [routable as u32, means.iter().sum::<f32>() as u32];
    let triggers = trigger_table(skills, &mut postings);
    // The peaks of the last row are read a whole chunk at a time, like any others.
    postings.extend([0; CHUNK]);
    Search {
        statistics: statistics.map(u32::to_le_bytes).concat(),
        terms: Table::<5>::build(terms.keys(), &values),
        triggers,
        postings,
    }
}

/// The distinct terms, and the number among them of each term of each skill.
fn number_terms(skills: &[&Analysis]) -> (Interner, Vec<u32>) {
    let mut terms = Interner::default();
    let mut numbers = Vec::with_capacity(skills.iter().map(|skill| skill.terms.len()).sum());
    for skill in skills {
        for &key in &skill.terms {
            numbers.push(terms.intern(key) as u32);
        }
    }
    (terms, numbers)
}

fn trigger_table(skills: &[&Analysis], section: &mut Vec<u8>) -> Vec<u8> {
    let mut masks = BTreeMap::<u64, u32>::new();
    let mut owners = BTreeMap::<u64, Vec<u32>>::new();
    for (id, skill) in skills.iter().enumerate() {
        for trigger in &skill.triggers {
            *masks.entry(trigger.first_word).or_default() |= 1 << (trigger.words - 1);
            owners
                .entry(trigger.key)
                .or_default()
                .push(postings::posting(id, !PLACE));
        }
    }
    let owners = owners.into_iter().map(|(key, mut list)| {
        list.dedup();
        (key, postings::write(section, &list, skills.len()))
    });
    let masks = masks
        .into_iter()
        .map(|(key, mask)| (key, mask.to_le_bytes()));
    let (keys, values): (Vec<_>, Vec<_>) = masks.chain(owners).unzip();
    Table::<4>::build(&keys, &values)
}

/// Every term's postings, one list after another.
struct Lists {
    postings: Box<[u32]>,
    /// Where each term's next posting goes; once all are added, where its list ends.
    ends: Box<[u32]>,
    spreads: Box<[Spread]>,
}

impl Lists {
    fn new(terms: usize, numbers: &[u32]) -> Self {
        let mut ends = vec![0; terms].into_boxed_slice();
        for &term in numbers {
            ends[term as usize] += 1;
        }
        let mut start = 0;
        for end in &mut ends {
            (*end, start) = (start, start + *end);
        }
        Self {
            postings: vec![0; numbers.len()].into(),
            ends,
            spreads: vec![Spread::default(); terms].into(),
        }
    }

    fn add(&mut self, id: usize, terms: &[u32], counts: &[[u8; 4]], weights: [f32; 4]) {
        let mut at = 0;
        while at < terms.len() {
            let term = terms[at] as usize;
            let [name, description, referral, instructions] = counts[at];
            let frequency = name as f32 * weights[0]
                + description as f32 * weights[1]
                + referral as f32 * weights[2]
                + instructions as f32 * weights[3];
            let place = match (name, description) {
                (0, 0) => 0,
                (0, _) => IN_DESCRIPTION,
                _ => IN_NAME,
            };
            // Rounded up, so that no impact is zero.
            let impact = (weights::impact(frequency) * IMPACT_SCALE + 4.0) as u8 & !PLACE;
            self.postings[self.ends[term] as usize] = postings::posting(id, impact | place);
            self.ends[term] += 1;
            self.spreads[term].total += frequency;
            self.spreads[term].skills += if frequency < 1.0 { frequency } else { 1.0 };
            at += 1;
        }
    }

    fn map<T>(&self, mut each: impl FnMut(&[u32], Spread) -> T) -> Vec<T> {
        let mut start = 0;
        let lists = self.ends.iter().zip(&self.spreads).map(|(&end, &spread)| {
            let list = &self.postings[start..end as usize];
            start = end as usize;
            each(list, spread)
        });
        lists.collect()
    }
}
