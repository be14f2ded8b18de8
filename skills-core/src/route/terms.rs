//! Adds a query's terms to the scores of skills.
//!
//! `first` is always the number of the chunk that the scores start at.

use tinyvec::TinyVec;

use super::hit::Hit;
use super::scores::Scores;
use crate::index::postings::{self, CHUNK, List, Postings, Row, Store};

/// The most chunks to score at a time, so that their scores stay in the fastest cache.
pub(super) const TILE: usize = 512;

/// The postings of each term, with its weight.
#[derive(Default)]
pub(super) struct Terms<'a> {
    /// Those that are yet to be added.
    rare: TinyVec<[(List<'a>, i16); 32]>,
    common: TinyVec<[(Row<'a>, i16); 24]>,
}

impl<'a> Terms<'a> {
    #[inline(always)]
    pub(super) fn extend(&mut self, hits: &'a [Hit], in_layer: bool, postings: Store<'a>) {
        for hit in hits {
            let value = if in_layer {
                &hit.values.layer
            } else {
                &hit.values.base
            };
            let Some(value) = value else { continue };
            match postings.get(value) {
                Postings::List(list) => self.rare.push((list, hit.weight)),
                Postings::Row(row) => self.common.push((row, hit.weight)),
            }
        }
    }

    /// Adds the terms that few skills have, and tells `raised` of each new score and the place of
    /// its chunk in the tile. Tiles must come in order.
    #[inline(never)]
    pub(super) fn add_rare(
        &mut self,
        tile: &mut [Scores],
        first: usize,
        mut raised: impl FnMut(usize, i32),
    ) {
        // The `min` lets the compiler remove the bounds check in `raised`.
        let length = tile.len().min(TILE);
        let scores = tile[..length].as_flattened_mut();
        for (list, weight) in &mut self.rare {
            let (mut added, weight) = (0, i32::from(*weight));
            while added < list.len()
                && let (skill, impact) = postings::split(list[added])
                && let at = skill.wrapping_sub(first * CHUNK)
                && let Some(score) = scores.get_mut(at)
            {
                *score = score.wrapping_add(i32::from(impact) * weight);
                raised(at / CHUNK, *score);
                added += 1;
            }
            *list = &list[added..];
        }
    }

    /// Adds the terms that many skills have.
    #[inline(always)]
    pub(super) fn add_common(&self, chunks: &mut [Scores], first: usize) {
        self.add_rows(chunks, first, |row| row.impacts);
    }

    /// Adds for each chunk the most that those terms give one of its skills.
    #[inline(always)]
    pub(super) fn add_block_max(&self, block_max: &mut [Scores], first: usize) {
        self.add_rows(block_max, first / CHUNK, |row| row.block_max);
    }

    /// The inner loop is over the rows, so that the sums stay in registers.
    #[inline(always)]
    fn add_rows(
        &self,
        all: &mut [Scores],
        start: usize,
        part: impl Fn(&Row<'a>) -> &'a [[u8; CHUNK]],
    ) {
        let rows = self.common.as_slice();
        for (scores, at) in all.iter_mut().zip(start..) {
            let mut sums = *scores;
            for (row, weight) in rows {
                let Some(impacts) = part(row).get(at) else {
                    break;
                };
                for (sum, &impact) in sums.iter_mut().zip(impacts) {
                    *sum = sum.wrapping_add(i32::from(impact) * i32::from(*weight));
                }
            }
            *scores = sums;
        }
    }
}
