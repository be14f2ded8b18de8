//! Picks the few skills that a message may need.

use tinyvec::ArrayVec;

use super::by_meaning;
use super::by_words;
use super::decision::{COMPARED, Candidate, RANKED};
use super::hit::SCORE_SCALE;
use super::query::Query;
use super::top_k::TopK;
use crate::simd::vectorised;
use crate::text::vector::Vector;
use crate::{SkillId, View};

/// Unrelated texts often have a cosine this high.
const UNRELATED: f32 = 0.1;

/// The triggered skills, then by turns the best by words and the nearest in meaning.
/// Those after the first [`COMPARED`] keep the word score and the similarity that the searches found.
#[inline(always)]
pub(super) fn find(
    view: View<'_>,
    query: &Query,
    vector: &Vector,
    scratch: &mut Vec<i32>,
) -> Vec<Candidate> {
    let by_words = best_of_parts(view, |part, in_layer| {
        vectorised(
            #[inline(always)]
            || by_words::search(part, in_layer, &query.hits, scratch),
        )
    });
    let nearest = best_of_parts(view, |part, _| {
        vectorised(
            #[inline(always)]
            || by_meaning::search(part, vector, scratch),
        )
    });
    let triggered = triggered(view, query);

    let mut ids = ArrayVec::<[SkillId; RANKED]>::new();
    let mut add = |id: SkillId| {
        if ids.len() < RANKED && ids.iter().all(|&other| other != id) {
            ids.push(id);
        }
    };
    if !triggered.is_empty() {
        let best = by_words.iter().map(|(id, _)| id);
        best.filter(|id| triggered.contains(id)).for_each(&mut add);
        triggered.iter().copied().for_each(&mut add);
    }
    for place in 0..RANKED {
        let related = nearest
            .get(place)
            .filter(|&(_, dot)| Vector::to_cosine(dot) > UNRELATED);
        if let Some((id, _)) = by_words.get(place) {
            add(id)
        }
        if let Some((id, _)) = related {
            add(id)
        }
    }
    let mut candidates = Vec::with_capacity(ids.len());
    for (place, &skill) in ids.iter().enumerate() {
        let mut candidate = Candidate::new(skill);
        candidate.triggered = triggered.contains(&skill);
        if place >= COMPARED {
            candidate.word_score = by_words.score_of(skill) as f32 * SCORE_SCALE;
            candidate.similarity = Vector::to_cosine(nearest.score_of(skill));
        }
        candidates.push(candidate);
    }
    candidates
}

/// The skills that have one of the query's triggers.
fn triggered(view: View<'_>, query: &Query) -> Vec<SkillId> {
    let (mut triggered, (base, layer)) = (Vec::new(), view.parts());
    for hit in query.triggers() {
        if let Some((layer, value)) = layer.zip(hit.values.layer.as_ref()) {
            let postings = layer.index.postings().get(value);
            postings.for_each_skill(|position| triggered.push(SkillId(position as u32).in_layer()));
        }
        if let Some(value) = &hit.values.base {
            let postings = base.index.postings().get(value);
            postings.for_each_skill(|position| triggered.push(SkillId(position as u32)));
        }
    }
    triggered.retain(|&id| view.contains(id));
    triggered
}

/// The best skills that `search` finds in a view's index and in its layer, with their scores.
#[inline]
fn best_of_parts(view: View<'_>, mut search: impl FnMut(View<'_>, bool) -> TopK) -> TopK {
    let (base, Some(layer)) = view.parts() else {
        return search(view, false);
    };
    let mut best = TopK::new();
    for (id, score) in search(base, false)
        .iter()
        .filter(|&(id, _)| view.contains(id))
    {
        best.insert(id, score);
    }
    for (id, score) in search(layer, true).iter() {
        best.insert(id.in_layer(), score);
    }
    best
}
