//! Fits a [`Network`] to weighted examples, by stochastic gradient descent.

use fastrand::Rng;
use skills_core::tuning::{HIDDEN, Network};

const STEPS: usize = 3_000_000;
const LEARNING_RATE: f32 = 0.02;
/// Pulls the weights towards zero, which keeps the function smooth between the suites.
const DECAY: f32 = 0.002;

pub(crate) struct Example<const N: usize> {
    pub(crate) features: [f32; N],
    pub(crate) is_positive: bool,
    pub(crate) weight: f64,
}

pub(crate) fn train<const N: usize>(examples: &[Example<N>]) -> Network<N> {
    let mut rng = Rng::with_seed(1);
    let scales = Scales::of(examples);
    let mut total = 0.0;
    let running_weights = Vec::from_iter(examples.iter().map(|example| {
        total += example.weight;
        total
    }));
    let mut small = || std::array::from_fn(|_| (rng.f32() - 0.5) * 0.6);
    let mut network = Network {
        inputs: std::array::from_fn(|_| small()),
        biases: [0.1; HIDDEN],
        outputs: small(),
        constant: 0.0,
    };
    for step in 0..STEPS {
        let drawn = rng.f64() * total;
        let example = &examples[running_weights.partition_point(|&sum| sum < drawn)];
        let rate = LEARNING_RATE * (1.0 - step as f32 / STEPS as f32).powi(2);
        descend(
            &mut network,
            &scales.standardise(&example.features),
            example.is_positive,
            rate,
        );
    }
    scales.fold_into(network)
}

fn descend<const N: usize>(
    network: &mut Network<N>,
    features: &[f32; N],
    is_positive: bool,
    rate: f32,
) {
    let error = network.probability(features) - f32::from(is_positive);
    let units = network.units(features);
    network.constant -= rate * error;
    for (unit, &value) in units.iter().enumerate() {
        let output = network.outputs[unit];
        let slope = if value > 0.0 { error * output } else { 0.0 };
        network.outputs[unit] -= rate * (error * value + DECAY * output);
        network.biases[unit] -= rate * slope;
        for (weights, feature) in network.inputs.iter_mut().zip(features) {
            weights[unit] -= rate * (slope * feature + DECAY * weights[unit]);
        }
    }
}

/// Each feature's mean and standard deviation.
struct Scales<const N: usize>([(f32, f32); N]);

impl<const N: usize> Scales<N> {
    fn of(examples: &[Example<N>]) -> Self {
        Self(std::array::from_fn(|feature| {
            let moment = |power| {
                let values = examples
                    .iter()
                    .map(|example| f64::from(example.features[feature]).powi(power));
                values.sum::<f64>() / examples.len() as f64
            };
            (
                moment(1) as f32,
                (moment(2) - moment(1).powi(2)).sqrt().max(1e-3) as f32,
            )
        }))
    }

    fn standardise(&self, features: &[f32; N]) -> [f32; N] {
        std::array::from_fn(|at| (features[at] - self.0[at].0) / self.0[at].1)
    }

    /// The same function, of features as they come.
    fn fold_into(&self, mut network: Network<N>) -> Network<N> {
        for (weights, (mean, deviation)) in network.inputs.iter_mut().zip(self.0) {
            for (weight, bias) in weights.iter_mut().zip(&mut network.biases) {
                *weight /= deviation;
                *bias -= *weight * mean;
            }
        }
        network
    }
}
