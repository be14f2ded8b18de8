//! Sums up the words that each candidate shares with a message.

use std::array;

use super::decision::{COMPARED, Candidate};
use super::hit::{Hit, MatchKind, SCORE_SCALE};
use crate::View;
use crate::index::postings::{IN_DESCRIPTION, PLACE};

/// A number for each candidate. The sums are taken for all at once, which SIMD does quickly.
type PerCandidate = [f32; LANES];
const LANES: usize = COMPARED.next_multiple_of(8);

/// What one candidate shares with a message.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap<T = f32> {
    /// The BM25F score.
    pub(super) score: T,
    /// The greatest impact of one word times its specificity. There is no idf in this, since a
    /// word that all the skills have is on topic too.
    pub(super) strongest_word: T,
    /// Sums of the same, over pairs and over prefixes.
    pub(super) pairs: T,
    pub(super) prefixes: T,
    /// The specificities of the words that it has anywhere, and outside its instructions.
    pub(super) mass: T,
    pub(super) summary_mass: T,
    pub(super) name_words: T,
    pub(super) rare_words: T,
    /// The most that it gains on the first candidate over one span of the message. A second
    /// request in a message shows as a large gain.
    pub(super) best_span: T,
}

impl Overlap {
    /// Whether it is at most a few everyday words, none of them in the skill's name.
    pub(super) fn is_weak_match(&self) -> bool {
        const MAX_WEAK_MASS: f32 = 3.0;
        self.name_words == 0.0 && self.rare_words == 0.0 && self.mass < MAX_WEAK_MASS
    }
}

impl Overlap<PerCandidate> {
    #[inline(always)]
    pub(super) fn of_each<'a>(view: View<'a>, hits: &[Hit], candidates: &[Candidate]) -> Self {
        // A candidate from the other index gets `u32::MAX`, which matches no posting.
        let postings_of = |part: View<'a>, in_layer: bool| {
            let id = |at: usize| {
                candidates
                    .get(at)
                    .map(|it| it.skill)
                    .filter(|id| id.is_in_layer() == in_layer)
            };
            let positions: [_; LANES] =
                array::from_fn(|at| id(at).map_or(u32::MAX, |id| id.position() as u32));
            (part.index.postings(), positions)
        };
        let (base, layer) = view.parts();
        let (base, layer) = (
            postings_of(base, false),
            layer.map(|layer| postings_of(layer, true)),
        );
        let (mut all, mut spans) = (Self::default(), PerCandidate::default());
        for hit in hits {
            let mut impacts = [0; LANES];
            if let Some(value) = &hit.values.base {
                impacts = base.0.get(value).impacts(&base.1);
            }
            if let Some((value, (postings, positions))) =
                hit.values.layer.as_ref().zip(layer.as_ref())
            {
                let in_layer = postings.get(value).impacts(positions);
                impacts
                    .iter_mut()
                    .zip(in_layer)
                    .for_each(|(impact, own)| *impact |= own);
            }
            all.add(hit, &impacts, &mut spans);
        }
        all
    }

    /// What the candidate at one place shares.
    #[inline(always)]
    pub(super) fn at(&self, at: usize) -> Overlap {
        Overlap {
            score: self.score[at],
            strongest_word: self.strongest_word[at],
            pairs: self.pairs[at],
            prefixes: self.prefixes[at],
            mass: self.mass[at],
            summary_mass: self.summary_mass[at],
            name_words: self.name_words[at],
            rare_words: self.rare_words[at],
            best_span: self.best_span[at],
        }
    }

    /// `spans` has each candidate's gain over the best span that ends at the last hit.
    #[inline(always)]
    fn add(&mut self, hit: &Hit, impacts: &[u32; LANES], spans: &mut PerCandidate) {
        let only_if = |condition, value| if condition { value } else { 0.0 };
        let (weight, strength) = (f32::from(hit.weight) * SCORE_SCALE, 0.01 * hit.specificity);
        let pair = only_if(hit.kind == MatchKind::Pair, strength);
        let prefix = only_if(hit.kind == MatchKind::Prefix, strength);
        let is_word = !matches!(
            hit.kind,
            MatchKind::Pair | MatchKind::Prefix | MatchKind::Trigger
        );
        let [word, strength, mass, rare] =
            [1.0, strength, hit.specificity, f32::from(hit.is_rare)].map(|it| only_if(is_word, it));
        let first = impacts[0] as i32 as f32;
        for at in 0..LANES {
            let (impact, place) = (impacts[at] as i32 as f32, impacts[at] & u32::from(PLACE));
            self.score[at] += impact * weight;
            spans[at] = max(spans[at] + (impact - first) * weight, 0.0);
            self.best_span[at] = max(self.best_span[at], spans[at]);
            self.pairs[at] += impact * pair;
            self.prefixes[at] += impact * prefix;
            self.strongest_word[at] = max(self.strongest_word[at], impact * strength);
            // Each condition is a factor of 0 or 1, which is quicker than a masked addition.
            let has = impacts[at].min(1) as i32 as f32;
            self.mass[at] += has * mass;
            self.rare_words[at] += has * rare;
            self.summary_mass[at] += place.min(1) as i32 as f32 * mass;
            self.name_words[at] += place.saturating_sub(IN_DESCRIPTION.into()) as i32 as f32 * word;
        }
    }
}

/// One instruction, where `f32::max` takes several to deal with NaN.
#[inline(always)]
pub(super) fn max(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
