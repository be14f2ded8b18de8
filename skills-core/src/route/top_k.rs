//! Keeps the best of many scores, which come a chunk at a time.

use super::decision::RANKED as K;
use super::scores::{Scores, over, places};
use crate::SkillId;
use crate::index::postings::CHUNK;

/// The `K` best skills so far; the first by name among equals.
///
/// Each entry has the score in its high half and the inverted number of the skill in its low half.
/// The best comes first.
pub(super) struct TopK([u64; K]);

impl TopK {
    pub(super) fn new() -> Self {
        Self([0; K])
    }

    /// The score to beat.
    #[inline(always)]
    pub(super) fn floor(&self) -> i32 {
        (self.0[K - 1] >> 32) as i32
    }

    /// Takes the scores of the chunks from `first` on. Chunks must come in order.
    #[inline(always)]
    pub(super) fn admit(&mut self, chunks: &[Scores], first: usize) {
        let mut floor = match self.floor() {
            0 => initial_floor(chunks),
            floor => floor,
        };
        for (scores, chunk) in chunks.iter().zip(first..) {
            for at in places(over(scores, floor)) {
                self.insert(SkillId((chunk * CHUNK + at) as u32), scores[at]);
                floor = floor.max(self.floor());
            }
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, skill: SkillId, score: i32) {
        let mut entry = (score as u64) << 32 | u64::from(!skill.0);
        for kept in &mut self.0 {
            (*kept, entry) = (entry.max(*kept), entry.min(*kept));
        }
    }

    /// The skill at a place, and its score.
    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> Option<(SkillId, i32)> {
        let entry = self.0[place];
        (entry != 0).then_some((SkillId(!(entry as u32)), (entry >> 32) as i32))
    }

    /// 0 for a skill that is not among the best.
    #[inline(always)]
    pub(super) fn score_of(&self, skill: SkillId) -> i32 {
        let own = self.0.iter().filter(|&&entry| entry as u32 == !skill.0);
        own.map(|entry| (entry >> 32) as i32).sum()
    }

    /// Best first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (SkillId, i32)> {
        (0..K).map_while(|place| self.get(place))
    }
}

/// A score that all the best `K` will beat, so that few skills are admitted only to be pushed out.
///
/// Of the greatest scores at each place of a chunk, the `K`th best is at most the `K`th best of all.
#[inline(always)]
fn initial_floor(chunks: &[Scores]) -> i32 {
    let mut greatest = [0; CHUNK];
    for chunk in chunks {
        for (greatest, &score) in greatest.iter_mut().zip(chunk) {
            *greatest = score.max(*greatest);
        }
    }
    let mut as_good = [0; CHUNK];
    for other in greatest {
        for (as_good, &score) in as_good.iter_mut().zip(&greatest) {
            *as_good += i32::from(other >= score);
        }
    }
    let floors = greatest.iter().zip(as_good).map(
        |(&score, as_good)| {
            if as_good >= K as i32 { score - 1 } else { 0 }
        },
    );
    floors.fold(0, i32::max)
}
