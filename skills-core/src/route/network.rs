//! The one fitted function: from the candidates' features to their order and their confidences.

use std::array;
use std::f32::consts::LOG2_E;

use super::decision::{COMPARED, Candidate, RANKED};
use super::features::{Evidence, MESSAGE_FEATURES, SKILL_FEATURES};
use crate::simd::vectorised;

/// The number of hidden units.
pub const HIDDEN: usize = 24;
/// The least confidence of a skill whose trigger is in the message.
const TRIGGERED: f32 = 0.9;
/// A few everyday words select nothing unless the meaning agrees: the confidence is then at most
/// this many times the similarity. The training data has too few languages to learn that from.
const MAX_CONFIDENCE_PER_COSINE: f32 = 1.6;
/// A message with this cosine to a sample that needs no skill repeats that sample, and gets no skill
/// that is farther from it.
const REPEATS_SAMPLE: f32 = 0.9;
/// A needless skill costs more the longer it is. One of this many bytes needs twice the odds of a
/// short one.
const BYTES_THAT_HALVE_ODDS: f32 = 64_000.0;

/// A weight for each hidden unit.
pub type Parameters = [f32; HIDDEN];

/// One layer of rectified units, with two outputs for each candidate.
///
/// The first output ranks the candidates: a softmax over them, and over a 0 that stands for
/// "no skill", gives each its share. The second, added to the logarithm of that share, is the
/// log-odds that the candidate is worth selecting.
#[derive(Clone, Debug)]
pub struct Network {
    /// For each feature of the message, its weight in each unit.
    pub message: [Parameters; MESSAGE_FEATURES],
    /// The same for each feature of a candidate.
    pub skill: [Parameters; SKILL_FEATURES],
    /// Each unit's constant.
    pub biases: Parameters,
    /// Each unit's weight in the first output.
    pub rank: Parameters,
    /// Each unit's weight in the second output.
    pub select: Parameters,
    /// The constant of the second output.
    pub constant: f32,
}

/// What a [`Network`] computes for the candidates of one message.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// The values of the hidden units.
    pub units: [Parameters; COMPARED],
    /// The softmax of each candidate. The remainder is the share of "no skill".
    pub shares: [f32; RANKED],
    /// The odds that each is worth selecting.
    pub odds: [f32; RANKED],
}

impl Network {
    /// Computes the outputs for each candidate.
    #[inline(always)]
    pub fn run(&self, evidence: &Evidence) -> Outputs {
        let [shared] = add_weighted(self.biases, &self.message, [&evidence.message]);
        let (mut outputs, mut total) = (Outputs::default(), 1.0);
        // Three at a time, since each addition waits for the one before it.
        for (units, skills) in outputs
            .units
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(evidence.skills.chunks(3))
        {
            let skills = [0, 1, 2].map(|at| skills.get(at).unwrap_or(&skills[0]));
            *units = add_weighted(shared, &self.skill, skills);
        }
        for at in 0..evidence.skills.len() {
            let units = outputs.units[at].map(|unit| unit.max(0.0));
            outputs.shares[at] = exp(dot(&units, &self.rank));
            outputs.odds[at] = exp(dot(&units, &self.select) + self.constant);
            outputs.units[at] = units;
            total += outputs.shares[at];
        }
        for at in 0..evidence.skills.len() {
            outputs.shares[at] /= total;
            outputs.odds[at] *= outputs.shares[at];
        }
        outputs
    }

    /// The candidates with their scores and confidences, best first. Those that were not compared
    /// in full come last, with a score of 0.
    pub fn rank(&self, evidence: Evidence) -> Vec<Candidate> {
        let outputs = vectorised(
            #[inline(always)]
            || self.run(&evidence),
        );
        let mut ranked = evidence.candidates;
        for (at, candidate) in ranked.iter_mut().enumerate() {
            let cost = 1.0 + evidence.sizes[at] as f32 / BYTES_THAT_HALVE_ODDS;
            let least = if candidate.triggered { TRIGGERED } else { 0.0 };
            let most = if evidence.counterexample > candidate.similarity.max(REPEATS_SAMPLE) {
                0.0
            } else if evidence.is_weak_match[at] {
                candidate.similarity * MAX_CONFIDENCE_PER_COSINE
            } else {
                1.0
            };
            candidate.score = outputs.shares[at];
            candidate.confidence = (outputs.odds[at] / (outputs.odds[at] + cost))
                .min(most)
                .max(least);
        }
        ranked[..evidence.skills.len()]
            .sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.skill.cmp(&b.skill)));
        ranked
    }
}

/// For each list of features, `start` plus each feature times its weights.
#[inline(always)]
fn add_weighted<const N: usize, const LISTS: usize>(
    start: Parameters,
    weights: &[Parameters; N],
    lists: [&[f32; N]; LISTS],
) -> [Parameters; LISTS] {
    let mut sums = [start; LISTS];
    for (at, weights) in weights.iter().enumerate() {
        for (units, features) in sums.iter_mut().zip(lists) {
            for (unit, weight) in units.iter_mut().zip(weights) {
                *unit += weight * features[at];
            }
        }
    }
    sums
}

#[inline(always)]
fn dot(units: &Parameters, weights: &Parameters) -> f32 {
    // Eight sums at once, since the compiler may not reorder a single one.
    let mut sums = [0.0; 8];
    for (units, weights) in units
        .as_chunks::<8>()
        .0
        .iter()
        .zip(weights.as_chunks::<8>().0)
    {
        sums = array::from_fn(|at| sums[at] + units[at] * weights[at]);
    }
    sums.iter().sum()
}

/// Clamped, so that no sum or product of results is zero or infinite. `exp2f` is twice as
/// quick as `expf`.
fn exp(x: f32) -> f32 {
    libm::exp2f(x.clamp(-40.0, 40.0) * LOG2_E)
}
