//! Scores every skill for a query, and keeps the best.

use tinyvec::ArrayVec;

use super::decision::RANKED;
use super::hit::{Likeness, SCORE_SCALE};
use super::query::Query;
use crate::{Candidate, SkillId, View};

pub(super) type Ranked = ArrayVec<[Candidate; RANKED]>;

/// Scores are scanned this many at a time, since most are too low to matter.
const CHUNK: usize = 16;

/// The best skills in order, the first by name among equals, with no confidences yet.
pub(super) fn rank(view: View<'_>, query: &Query, scores: &mut Vec<u32>) -> Ranked {
    scores.clear();
    scores.resize(view.index.len().next_multiple_of(CHUNK), 0);
    for hit in &query.hits {
        hit.postings(view.index).add_to(scores, hit.weight);
    }
    view.mask(scores);
    let mut ranked = best(scores);
    for hit in query
        .hits
        .iter()
        .rev()
        .take_while(|hit| hit.likeness == Likeness::Trigger)
    {
        hit.postings(view.index).for_each_skill(|skill| {
            if let Some(&score @ 1..) = scores.get(skill) {
                admit_triggered(&mut ranked, candidate(skill as u32, score));
            }
        });
    }
    ranked
}

fn best(scores: &[u32]) -> Ranked {
    // A score, then the complement of the skill's number, in falling order.
    let mut best = [0_u64; RANKED];
    for (chunk, first) in scores
        .as_chunks::<CHUNK>()
        .0
        .iter()
        .zip((0_u32..).step_by(CHUNK))
    {
        let floor = (best[RANKED - 1] >> 32) as u32;
        let mut higher = 0_u32;
        for (at, &score) in chunk.iter().enumerate() {
            higher |= u32::from(score > floor) << at;
        }
        while higher != 0 {
            let at = higher.trailing_zeros();
            higher &= higher - 1;
            let mut entry = u64::from(chunk[at as usize]) << 32 | u64::from(!(first + at));
            for kept in &mut best {
                (*kept, entry) = (entry.max(*kept), entry.min(*kept));
            }
        }
    }
    let found = best.iter().take_while(|&&entry| entry != 0);
    found
        .map(|&entry| candidate(!(entry as u32), (entry >> 32) as u32))
        .collect()
}

fn candidate(skill: u32, score: u32) -> Candidate {
    Candidate {
        id: SkillId(skill),
        score: score as f32 * SCORE_SCALE,
        ..Candidate::default()
    }
}

/// Marks a skill as triggered. One that is not ranked takes the place of the last that is not.
fn admit_triggered(ranked: &mut Ranked, skill: Candidate) {
    if let Some(found) = ranked.iter_mut().find(|other| other.id == skill.id) {
        found.triggered = true;
    } else if let Some(last) = ranked.iter().rposition(|other| !other.triggered) {
        ranked.remove(last);
        let at = ranked.partition_point(|other| other.score >= skill.score);
        ranked.insert(
            at,
            Candidate {
                triggered: true,
                ..skill
            },
        );
    }
}
