//! Measures how well the leading skills fit a message, for their confidences.

use std::array;

use super::hit::{Hit, Likeness, SCORE_SCALE, UNIT};
use super::network::Network;
use super::query::Query;
use super::support::Support;
use crate::index::layout::{Section, number};
use crate::index::postings::{IN_DESCRIPTION, IN_NAME, PLACE};
use crate::{Candidate, View};

/// How many features say whether any skill applies.
pub const MATCH_FEATURES: usize = 17;
/// How many features say whether a runner-up is wanted as well.
pub const RUNNER_UP_FEATURES: usize = 7;
/// How many skills after the best get a closer look.
const RUNNERS_UP: usize = 4;
/// Those and the best.
pub(super) const CONTENDERS: usize = 1 + RUNNERS_UP;
/// The greatest confidence of a skill that shares too little with the message to be selected.
const WITHOUT_TOPIC: f32 = 0.2;
/// The least confidence of a skill whose trigger is in the message.
const TRIGGERED: f32 = 0.9;

/// The features of one ranking.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    best: [f32; MATCH_FEATURES],
    /// The greatest confidence that the shared words allow.
    ceiling: f32,
    supported: [bool; CONTENDERS],
    runners_up: [[f32; RUNNER_UP_FEATURES]; RUNNERS_UP],
}

/// Sums over the hits in the best skill.
#[derive(Default)]
struct Overlap {
    /// Impacts weighted by specificity, not by idf: a word that all skills have is on topic too.
    words: f32,
    strongest_word: f32,
    pairs: f32,
    prefixes: f32,
    /// The specificities of the words that it has anywhere, and in its name or description.
    mass: f32,
    summary_mass: f32,
    name_words: u32,
    /// The weights of the library's words in the message that it has, and that it lacks.
    weight_had: i32,
    weight_lacked: i32,
}

/// The stretch of the message where a runner-up gains most on the skills above it. A second need
/// shows as a large one.
#[derive(Clone, Copy, Default)]
struct Stretch {
    current: i32,
    best: i32,
}

impl Evidence {
    pub(super) fn gather(view: View<'_>, query: &Query, ranked: &[Candidate]) -> Self {
        let Some((best, others)) = ranked.split_first() else {
            return Self::default();
        };
        let others = &others[..others.len().min(RUNNERS_UP)];
        let mut overlap = Overlap::default();
        let mut stretches = [Stretch::default(); RUNNERS_UP];
        let mut support = Support::default();
        let postings = view.index.postings();
        let contenders: [usize; CONTENDERS] = array::from_fn(|at| {
            ranked
                .get(at)
                .map_or(usize::MAX, |skill| skill.id.position())
        });
        for hit in &query.hits {
            let impacts = postings.get(&hit.value).impacts(contenders);
            let mut above = impacts[0];
            overlap.add(hit, above);
            support.add(hit, impacts);
            for (stretch, &impact) in stretches.iter_mut().zip(&impacts[1..]) {
                stretch.add((i32::from(impact) - i32::from(above)) * i32::from(hit.weight));
                above = above.max(impact);
            }
        }
        let second = others.first().map_or(0.0, |second| second.score);
        let lengths = view.index.skill(best.id).lengths();
        let mut supported = support.verdicts();
        // A skill named `time` or `help` has no better word to be found by.
        supported[0] |= overlap.name_words >= lengths[0].max(1);
        let mut evidence = Self {
            best: overlap.features(view, query, [best.score, second], lengths),
            ceiling: WITHOUT_TOPIC + overlap.mass + overlap.prefixes,
            supported,
            ..Self::default()
        };
        for (at, other) in others.iter().enumerate() {
            let stretch = stretches[at].best as f32 * SCORE_SCALE;
            evidence.runners_up[at] = [
                other.score / best.score,
                second / best.score,
                stretch / best.score,
                stretch.sqrt(),
                best.score.sqrt(),
                at as f32,
                log2(view.routable() as f32),
            ];
        }
        evidence
    }

    /// The features that say whether any skill applies.
    pub fn best(&self) -> &[f32; MATCH_FEATURES] {
        &self.best
    }

    /// The features of the skills after the best, as far as there are any.
    pub fn runners_up(&self) -> &[[f32; RUNNER_UP_FEATURES]] {
        &self.runners_up
    }

    /// Whether the skill at a rank, from 0, shares enough with the message to be selected.
    pub fn supports(&self, rank: usize) -> bool {
        self.supported[0] && self.supported.get(rank) != Some(&false)
    }

    /// Sets the confidences of the ranking that this was gathered from.
    pub fn judge(
        &self,
        ranked: &mut [Candidate],
        applies: &Network<MATCH_FEATURES>,
        wanted: &Network<RUNNER_UP_FEATURES>,
    ) {
        let Some((best, others)) = ranked.split_first_mut() else {
            return;
        };
        let ceiling = if self.supports(0) {
            self.ceiling
        } else {
            WITHOUT_TOPIC
        };
        best.confidence = applies.probability(&self.best).min(ceiling);
        let mut least = best.confidence;
        for (at, other) in others.iter_mut().enumerate() {
            let share = other.score / best.score;
            other.confidence = match self.runners_up.get(at) {
                _ if !self.supports(at + 1) => least.min(WITHOUT_TOPIC) * share,
                Some(features) => wanted.probability(features).min(best.confidence),
                None => least * share,
            };
            least = least.min(other.confidence);
        }
        for candidate in ranked.iter_mut().filter(|candidate| candidate.triggered) {
            candidate.confidence = candidate.confidence.max(TRIGGERED);
        }
    }
}

impl Overlap {
    #[inline]
    fn add(&mut self, hit: &Hit, impact: u8) {
        let Hit {
            likeness,
            specificity,
            weight,
            ..
        } = *hit;
        let strength = f32::from(impact) * 0.01 * specificity;
        match likeness {
            Likeness::Word | Likeness::Translation => {
                self.words += strength * strength;
                self.strongest_word = self.strongest_word.max(strength);
                self.weight_had += i32::from(weight) * i32::from(impact > 0);
                self.weight_lacked += i32::from(weight) * i32::from(impact == 0);
                self.mass += [0.0, specificity][usize::from(impact > 0)];
                self.summary_mass +=
                    [0.0, specificity][usize::from(impact & PLACE >= IN_DESCRIPTION)];
                self.name_words += u32::from(impact & PLACE == IN_NAME);
            }
            Likeness::Pair => self.pairs += strength,
            Likeness::Prefix => self.prefixes += strength,
            Likeness::Trigger => {}
        }
    }

    fn features(
        &self,
        view: View<'_>,
        query: &Query,
        [best, second]: [f32; 2],
        [name_length, description_length]: [u32; 2],
    ) -> [f32; MATCH_FEATURES] {
        let mean_length = number(view.index.section(Section::Statistics), 1);
        let (mass, unknown_mass) = query.masses();
        let amounts = [
            best,
            second,
            self.words,
            self.strongest_word,
            self.pairs,
            self.prefixes,
            self.mass,
            self.summary_mass,
            (self.name_words as f32 / name_length.max(1) as f32).min(1.0),
            mass,
            unknown_mass,
            (mass - self.mass).max(0.0),
            self.weight_had as f32 / UNIT,
            self.weight_lacked as f32 / UNIT,
            view.routable() as f32,
            description_length as f32,
            mean_length as f32,
        ];
        amounts.map(|amount| log2(amount + 0.2))
    }
}

impl Stretch {
    #[inline]
    fn add(&mut self, gain: i32) {
        self.current = self.current.wrapping_add(gain).max(0);
        self.best = self.best.max(self.current);
    }
}

/// Within 0.09, which is enough for a feature: a float's bits are nearly its logarithm.
#[inline]
fn log2(value: f32) -> f32 {
    value.to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}
