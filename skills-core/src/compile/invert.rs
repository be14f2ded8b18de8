//! Turns each skill's terms into each term's skills, with their scores.

use std::collections::BTreeMap;

use super::analysis::{Analysis, FIELDS, Field, in_instructions};
use super::lists::Lists;
use super::parallel;
use super::sharded::SHARDS;
use super::weights::Weights;
use crate::index::postings::{self, CHUNK, PLACE, UNIT_WEIGHT};
use crate::interner::Interner;
use crate::table::{Table, TableWriter};

/// Shards are inverted in batches of about this many terms, so that the next reuses their memory.
const TERMS_PER_BATCH: usize = 1 << 15;

/// Four sections of the index.
pub(super) struct Search {
    pub(super) statistics: Vec<u8>,
    pub(super) triggers: Vec<u8>,
    /// The table of terms and then the postings, in one buffer so that neither is copied.
    pub(super) terms_and_postings: Vec<u8>,
    pub(super) postings_start: usize,
}

pub(super) fn invert(skills: &[&Analysis], weights: &Weights, threads: usize) -> Search {
    let has_words = |skill: &&&Analysis| skill.lengths.iter().any(|&length| length > 0);
    let routable = skills.iter().filter(has_words).count();
    let means: [f32; FIELDS.len()] = std::array::from_fn(|field| {
        let lengths = skills.iter().map(|skill| u64::from(skill.lengths[field]));
        // A skill's samples count the same whether or not the other skills have any.
        let count = match FIELDS[field] {
            Field::Samples => lengths.clone().filter(|&length| length > 0).count(),
            _ => routable,
        };
        (lengths.sum::<u64>() as f32 / count.max(1) as f32).max(1.0)
    });
    let inverter = Inverter {
        skills,
        field_weights: Vec::from_iter(skills.iter().map(|it| weights.for_skill(it.lengths, means))),
        weights,
        routable,
    };
    let shards = Vec::from_iter(0..SHARDS);
    // Counted first, so that each shard can go straight to its place in the table.
    let count = |(): &mut (), at| inverter.number_terms(at).0.keys().len();
    let count = parallel::map(threads, shards.clone(), count).iter().sum();
    let (mut terms, mut bytes) = TableWriter::<5>::new(count);
    let postings_start = bytes.len();
    for batch in shards.chunks((SHARDS * TERMS_PER_BATCH / (count + 1)).max(threads)) {
        let invert = |(): &mut (), at| (at, inverter.invert(at));
        let mut shards = parallel::map(threads, batch.to_vec(), invert);
        shards.sort_unstable_by_key(|&(at, _)| at);
        for (_, mut shard) in shards {
            for [value @ .., _] in &mut shard.values {
                postings::rebase(value, bytes.len() - postings_start);
            }
            terms.add(&mut bytes, &shard.keys, &shard.values);
            bytes.extend(shard.postings);
        }
    }
    let statistics = [routable as u32, means[Field::Instructions as usize] as u32];
    let (triggers, postings) = trigger_table(skills, bytes.len() - postings_start);
    bytes.extend(postings);
    // The block maxima of the last row are read a whole chunk at a time, like any others.
    bytes.extend([0; CHUNK]);
    Search {
        statistics: statistics.map(u32::to_le_bytes).concat(),
        triggers,
        terms_and_postings: bytes,
        postings_start,
    }
}

/// Some terms, with their values for a table and the postings that those point into.
struct Shard {
    keys: Vec<u64>,
    values: Vec<[u8; 5]>,
    postings: Vec<u8>,
}

struct Inverter<'a> {
    skills: &'a [&'a Analysis],
    /// For each skill.
    field_weights: Vec<[f32; FIELDS.len()]>,
    weights: &'a Weights,
    routable: usize,
}

impl Inverter<'_> {
    /// The distinct terms of a shard, and the number among them of each term of each skill.
    fn number_terms(&self, shard: usize) -> (Interner, Vec<u32>) {
        let lists = self.skills.iter().flat_map(|it| {
            [
                it.summary.in_shard(shard).0,
                it.instructions.in_shard(shard).0,
            ]
        });
        let count = lists.clone().map(<[_]>::len).sum();
        let (mut terms, mut numbers) = (
            Interner::with_capacity(count / 2),
            Vec::with_capacity(count),
        );
        for keys in lists {
            for &key in keys {
                numbers.push(terms.intern(key) as u32);
            }
        }
        (terms, numbers)
    }

    fn invert(&self, shard: usize) -> Shard {
        let (terms, numbers) = self.number_terms(shard);
        let (mut lists, mut at) = (Lists::new(terms.keys().len(), &numbers), 0);
        let numbers = numbers.as_slice();
        for (id, (skill, weights)) in self.skills.iter().zip(&self.field_weights).enumerate() {
            for &counts in skill.summary.in_shard(shard).1 {
                lists.add(numbers[at], id, counts, weights);
                at += 1;
            }
            for &count in skill.instructions.in_shard(shard).1 {
                lists.add(numbers[at], id, in_instructions(count), weights);
                at += 1;
            }
        }
        let (mut postings, mut last, mut weight) = (Vec::new(), None, 0.0);
        let values = lists.map(|list, spread| {
            let [a, b, c, d] = postings::write(&mut postings, list, self.skills.len());
            // Most terms occur once, in the same instructions as the term before them.
            if last.replace((spread, list.len())) != last {
                weight = self.weights.for_term(spread, list.len(), self.routable) * UNIT_WEIGHT;
            }
            [a, b, c, d, (weight + 1.0) as u8]
        });
        Shard {
            keys: terms.keys().into(),
            values,
            postings,
        }
    }
}

/// The table, and its postings, which are to follow `offset` bytes of others.
fn trigger_table(skills: &[&Analysis], offset: usize) -> (Vec<u8>, Vec<u8>) {
    let mut masks = BTreeMap::<u64, u32>::new();
    let mut owners = BTreeMap::<u64, Vec<u32>>::new();
    for (id, skill) in skills.iter().enumerate() {
        for trigger in &skill.triggers {
            *masks.entry(trigger.first_word).or_default() |= 1 << (trigger.words - 1);
            for key in trigger.keys {
                owners
                    .entry(key)
                    .or_default()
                    .push(postings::posting(id, !PLACE));
            }
        }
    }
    let mut section = Vec::new();
    let owners = owners.into_iter().map(|(key, mut list)| {
        list.dedup();
        let mut value = postings::write(&mut section, &list, skills.len());
        postings::rebase(&mut value, offset);
        (key, value)
    });
    let masks = masks
        .into_iter()
        .map(|(key, mask)| (key, mask.to_le_bytes()));
    let (keys, values): (Vec<_>, Vec<_>) = masks.chain(owners).unzip();
    (Table::<4>::build(&keys, &values), section)
}
