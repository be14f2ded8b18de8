//! Finds the skills that score best for a query.
//!
//! The first skills are scored in full, which sets a floor. From there on, common terms are added
//! only to the chunks of skills in which, at their very most, they could lift one over that floor.

use tinyvec::ArrayVec;

use super::decision::RANKED;
use super::hit::{Hit, Likeness, SCORE_SCALE};
use super::leaders::Leaders;
use super::scores::{Scores, over, places};
use super::terms::{TILE, Terms};
use crate::index::postings::{CHUNK, SMALL_LIBRARY};
use crate::{Candidate, SkillId, View};

pub(super) type Ranked = ArrayVec<[Candidate; RANKED]>;

/// The best skills in order, the first by name among equals, with no confidences yet.
pub(super) fn rank(view: View<'_>, hits: &[Hit], scratch: &mut Vec<i32>) -> Ranked {
    let mut search = Search {
        view,
        terms: Terms::default(),
        leaders: Leaders::default(),
    };
    let postings = view.index.postings();
    search.terms.extend(hits, postings);
    search.run(scratch);
    let leaders = search.leaders.iter();
    let mut ranked = Ranked::from_iter(leaders.map(|(skill, score)| candidate(skill, score)));
    let is_trigger = |hit: &&Hit| hit.likeness == Likeness::Trigger;
    for trigger in hits.iter().rev().take_while(is_trigger) {
        postings.get(&trigger.value).for_each_skill(|skill| {
            let scores = hits.iter().map(|hit| hit.score(postings, skill));
            if view.contains(SkillId(skill as u32)) {
                admit_triggered(&mut ranked, skill, || scores.fold(0, i32::wrapping_add));
            }
        });
    }
    ranked
}

struct Search<'a> {
    view: View<'a>,
    terms: Terms<'a>,
    leaders: Leaders,
}

impl Search<'_> {
    fn run(&mut self, scratch: &mut Vec<i32>) {
        let (mut first, chunks) = (0, self.view.index.len().div_ceil(CHUNK));
        while first < chunks {
            let is_opening = first == 0;
            let length = if is_opening {
                SMALL_LIBRARY / CHUNK
            } else {
                TILE
            };
            scratch.clear();
            scratch.resize(length.min(chunks - first) * CHUNK, 0);
            let tile = scratch.as_chunks_mut().0;
            if is_opening {
                self.terms.add_rare(tile, first, |_, _| {});
                self.finish(tile, first);
            } else {
                self.skim(tile, first);
            }
            first += length;
        }
    }

    /// Scores those chunks of a tile that can hold a leader.
    #[inline(never)]
    fn skim(&mut self, tile: &mut [Scores], first: usize) {
        let mut peaks = [0; TILE];
        let used = tile.len().next_multiple_of(CHUNK);
        self.terms.add_peaks(peaks[..used].as_chunks_mut().0, first);
        // What the rare terms must give a skill of each chunk; negative once one has had that.
        let (mut shortfalls, floor) = (peaks, self.leaders.floor());
        for shortfall in &mut shortfalls[..used] {
            *shortfall = floor.wrapping_sub(*shortfall);
        }
        self.terms.add_rare(tile, first, |at, score| {
            if score > shortfalls[at] {
                shortfalls[at] = -1;
            }
        });
        for (group, shortfalls) in shortfalls[..used].as_chunks().0.iter().enumerate() {
            for at in places(!over(shortfalls, -1)).map(|place| group * CHUNK + place) {
                // Earlier chunks may have raised the floor.
                let shortfall = self.leaders.floor().wrapping_sub(peaks[at]);
                if tile.get(at).is_some_and(|it| over(it, shortfall) != 0) {
                    self.finish(&mut tile[at..=at], first + at);
                }
            }
        }
    }

    /// Completes the scores of chunks that have had their rare terms, and keeps the best.
    #[inline(always)]
    fn finish(&mut self, chunks: &mut [Scores], first: usize) {
        self.terms.add_common(chunks, first);
        self.view.mask(chunks.as_flattened_mut(), first * CHUNK);
        self.leaders.admit(chunks, first);
    }
}

fn candidate(skill: usize, score: i32) -> Candidate {
    Candidate {
        id: SkillId(skill as u32),
        score: score as f32 * SCORE_SCALE,
        ..Candidate::default()
    }
}

/// Marks a skill as triggered. One that is not ranked takes the place of the last that is not.
fn admit_triggered(ranked: &mut Ranked, skill: usize, score: impl FnOnce() -> i32) {
    if let Some(found) = ranked.iter_mut().find(|other| other.id.position() == skill) {
        found.triggered = true;
    } else if let Some(last) = ranked.iter().rposition(|other| !other.triggered) {
        let skill = Candidate {
            triggered: true,
            ..candidate(skill, score())
        };
        ranked.remove(last);
        let at = ranked.partition_point(|other| other.score >= skill.score);
        ranked.insert(at, skill);
    }
}
