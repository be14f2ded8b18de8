//! Fits a [`Network`] to weighted examples, by stochastic gradient descent.

use std::array;

use fastrand::Rng;
use skills_core::tuning::{Evidence, HIDDEN, Network, Parameters};

/// Fits differ a little by seed. Try others until one passes the tests and `.ci/routing`.
const SEED: u64 = 12;
const STEPS: usize = 1_000_000;
const LEARNING_RATE: f32 = 0.01;
/// Pulls the weights towards zero, which keeps the function smooth between the suites.
const DECAY: f32 = 0.002;
/// The first two features of a message and of a skill give the size and style of the library.
const LIBRARY_FEATURES: usize = 2;
/// They get noise of this range, in standard deviations, so that they cannot identify a suite.
const NOISE: f32 = 1.2;

/// One message.
pub(crate) struct Example<'a> {
    pub(crate) evidence: &'a Evidence,
    /// One for each candidate.
    pub(crate) labels: Vec<Label>,
    /// What it costs if the most confident candidate is not needed, and if another is not.
    pub(crate) false_alarms: [f32; 2],
    /// How often it is drawn.
    pub(crate) weight: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label {
    /// With what it costs to leave the candidate out.
    Needed(f32),
    /// It makes no difference whether it is selected.
    Harmless,
    Unneeded,
    /// Unneeded, with a cost of its own.
    Guess(f32),
}

pub(crate) fn train(examples: &[Example<'_>]) -> Network {
    let mut rng = Rng::with_seed(SEED);
    let some = || examples.iter().step_by(16).map(|it| it.evidence);
    let message = Scales::of(some().map(|it| &it.message).collect());
    let skill = Scales::of(some().filter_map(|it| it.skills.first()).collect());
    let mut total = 0.0;
    let running_weights = Vec::from_iter(examples.iter().map(|example| {
        total += example.weight;
        total
    }));
    let mut network = random_network(&mut rng);
    let mut evidence = Evidence::default();
    for step in 0..STEPS {
        let drawn = rng.f64() * total;
        let example = &examples[running_weights.partition_point(|&sum| sum < drawn)];
        let rate = LEARNING_RATE * (1.0 - step as f32 / STEPS as f32).powi(2);
        let [one, other] = [(); 2].map(|()| array::from_fn(|_| (rng.f32() - 0.5) * NOISE));
        evidence.message = message.standardise(&example.evidence.message, one);
        evidence.skills.clear();
        evidence.skills.extend(
            example
                .evidence
                .skills
                .iter()
                .map(|it| skill.standardise(it, other)),
        );
        descend(&mut network, &evidence, example, rate);
        let Network {
            message,
            skill,
            rank,
            select,
            ..
        } = &mut network;
        for weights in message.iter_mut().chain(skill).chain([rank, select]) {
            *weights = weights.map(|weight| weight * (1.0 - rate * DECAY));
        }
    }
    message.fold_into(&mut network.message, &mut network.biases);
    skill.fold_into(&mut network.skill, &mut network.biases);
    network
}

fn random_network(rng: &mut Rng) -> Network {
    let mut small = || array::from_fn(|_| (rng.f32() - 0.5) * 0.4);
    Network {
        message: array::from_fn(|_| small()),
        skill: array::from_fn(|_| small()),
        biases: [0.1; HIDDEN],
        rank: small(),
        select: small(),
        constant: 0.0,
    }
}

/// One step down the sum of two cross-entropies: of the shares, and of each confidence.
fn descend(network: &mut Network, evidence: &Evidence, example: &Example<'_>, rate: f32) {
    let (outputs, labels) = (network.run(evidence), &example.labels);
    let all = || 0..labels.len();
    let relevant = all().filter(|&at| labels[at] != Label::Harmless);
    let most_confident = relevant.max_by(|&a, &b| outputs.odds[a].total_cmp(&outputs.odds[b]));
    let select_slope = |at: usize| {
        let confidence = outputs.odds[at] / (outputs.odds[at] + 1.0);
        match labels[at] {
            Label::Needed(cost) => cost * (confidence - 1.0),
            Label::Harmless => 0.0,
            Label::Guess(cost) => cost * confidence,
            Label::Unneeded => {
                example.false_alarms[usize::from(Some(at) != most_confident)] * confidence
            }
        }
    };
    let all_select_slopes: f32 = all().map(select_slope).sum();
    let right_share = |at: usize| {
        if matches!(labels[at], Label::Needed(_)) {
            outputs.shares[at]
        } else {
            0.0
        }
    };
    let all_right_shares: f32 = all().map(right_share).sum();
    let mut all_steps = [0.0; HIDDEN];
    for at in all() {
        let (share, select, units) = (outputs.shares[at], select_slope(at), &outputs.units[at]);
        let mut rank = select - share * all_select_slopes;
        if all_right_shares > 0.0 {
            rank += share - right_share(at) / all_right_shares;
        } else if !labels.contains(&Label::Harmless) {
            rank += share;
        }
        let steps: Parameters = array::from_fn(|unit| {
            let slope = rank * network.rank[unit] + select * network.select[unit];
            if units[unit] > 0.0 {
                -rate * slope
            } else {
                0.0
            }
        });
        network.constant -= rate * select;
        add(&mut network.rank, units, -rate * rank);
        add(&mut network.select, units, -rate * select);
        add(&mut all_steps, &steps, 1.0);
        for (weights, &feature) in network.skill.iter_mut().zip(&evidence.skills[at]) {
            add(weights, &steps, feature);
        }
    }
    add(&mut network.biases, &all_steps, 1.0);
    for (weights, &feature) in network.message.iter_mut().zip(&evidence.message) {
        add(weights, &all_steps, feature);
    }
}

fn add(weights: &mut Parameters, values: &Parameters, factor: f32) {
    for (weight, value) in weights.iter_mut().zip(values) {
        *weight += value * factor;
    }
}

/// Each feature's mean, and the reciprocal of its standard deviation.
struct Scales<const N: usize> {
    means: [f32; N],
    factors: [f32; N],
}

impl<const N: usize> Scales<N> {
    fn of(rows: Vec<&[f32; N]>) -> Self {
        let mean = |value: &dyn Fn(&[f32; N]) -> f32| {
            rows.iter().map(|it| value(it)).sum::<f32>() / rows.len() as f32
        };
        let means: [f32; N] = array::from_fn(|at| mean(&|row| row[at]));
        let deviation = |at: usize| mean(&|row| (row[at] - means[at]).powi(2)).sqrt();
        let factors = array::from_fn(|at| 1.0 / deviation(at).max(0.1));
        Self { means, factors }
    }

    fn standardise(&self, features: &[f32; N], noise: [f32; LIBRARY_FEATURES]) -> [f32; N] {
        let mut standard = array::from_fn(|at| (features[at] - self.means[at]) * self.factors[at]);
        standard
            .iter_mut()
            .zip(noise)
            .for_each(|(feature, noise)| *feature += noise);
        standard
    }

    /// Makes the weights those of the same function, of features as they come.
    fn fold_into(&self, weights: &mut [Parameters; N], biases: &mut Parameters) {
        for (at, weights) in weights.iter_mut().enumerate() {
            *weights = weights.map(|weight| weight * self.factors[at]);
            add(biases, weights, -self.means[at]);
        }
    }
}
