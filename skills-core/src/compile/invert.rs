//! Turns each skill's terms into each term's skills, with their BM25F scores.

use super::analysis::{Analysis, FIELDS};
use crate::index::postings;
use crate::interner::Interner;
use crate::table::Table;

/// The weighted frequency at which a term has half its greatest impact: BM25's k1.
const SATURATION: f32 = 3.0;
/// For each field, its weight, and how far its length discounts it: BM25's b.
const WEIGHTS: [(f32, f32); FIELDS] = [(3.0, 0.0), (1.0, 0.5), (0.15, 0.9)];

/// Three sections of the index.
pub(super) struct Search {
    pub(super) statistics: Vec<u8>,
    pub(super) terms: Vec<u8>,
    pub(super) postings: Vec<u8>,
}

pub(super) fn invert(skills: &[&Analysis]) -> Search {
    let routable = skills
        .iter()
        .filter(|skill| !skill.terms.is_empty())
        .count();
    let mean_lengths: [f32; FIELDS] = std::array::from_fn(|field| {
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
        lists.add(id, skill, own, &mean_lengths);
    }
    let (values, postings) = lists.write(skills.len(), routable);
    let statistics = [routable as u32, mean_lengths.iter().sum::<f32>() as u32];
    Search {
        statistics: statistics.map(u32::to_le_bytes).concat(),
        terms: Table::build(terms.keys(), &values),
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

/// Every term's postings, one list after another.
struct Lists {
    postings: Box<[u32]>,
    /// Where each term's next posting goes; once all are added, where its list ends.
    ends: Box<[u32]>,
    /// In how many skills each term is, a passing mention counting for less than one.
    spread: Box<[f32]>,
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
            spread: vec![0.0; terms].into(),
        }
    }

    fn add(&mut self, id: usize, skill: &Analysis, terms: &[u32], mean_lengths: &[f32; FIELDS]) {
        let weights: [f32; FIELDS] = std::array::from_fn(|field| {
            let (weight, b) = WEIGHTS[field];
            weight / (1.0 - b + b * skill.lengths[field] as f32 / mean_lengths[field])
        });
        let mut at = 0;
        while at < terms.len() {
            let (term, counts) = (terms[at] as usize, skill.counts[at]);
            let frequency = counts[0] as f32 * weights[0]
                + counts[1] as f32 * weights[1]
                + counts[2] as f32 * weights[2];
            let impact = (255.0 * frequency / (SATURATION + frequency) + 0.5) as u8;
            self.postings[self.ends[term] as usize] = postings::posting(id, impact);
            self.ends[term] += 1;
            self.spread[term] += if frequency < 1.0 { frequency } else { 1.0 };
            at += 1;
        }
    }

    /// Each term's value for the term table, and the postings section.
    fn write(&self, skills: usize, routable: usize) -> (Vec<[u8; 4]>, Vec<u8>) {
        let idf = |spread: f32| libm::logf(1.0 + (routable as f32 - spread + 0.5) / (spread + 0.5));
        let scale = 255.0 / idf(1.0);
        let (mut section, mut start) = (Vec::new(), 0);
        let values = self.ends.iter().zip(&self.spread).map(|(&end, &spread)| {
            let rarity = if spread > 1.0 {
                (idf(spread) * scale + 0.5) as u8
            } else {
                u8::MAX
            };
            let list = &self.postings[start..end as usize];
            start = end as usize;
            postings::write(&mut section, list, rarity, skills)
        });
        (values.collect(), section)
    }
}
