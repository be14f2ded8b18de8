//! Turns features into a probability.

use std::f32::consts::{LN_2, LOG2_E};

/// The number of hidden units.
pub const HIDDEN: usize = 8;

/// A logistic function of `N` features, through one small layer of rectified units.
#[derive(Clone, Debug)]
pub struct Network<const N: usize> {
    /// For each feature, its weight in each unit.
    pub inputs: [[f32; HIDDEN]; N],
    /// Each unit's constant.
    pub biases: [f32; HIDDEN],
    /// Each unit's weight in the result.
    pub outputs: [f32; HIDDEN],
    /// The result's constant.
    pub constant: f32,
}

impl<const N: usize> Network<N> {
    /// The values of the hidden units.
    #[inline]
    pub fn units(&self, features: &[f32; N]) -> [f32; HIDDEN] {
        let mut units = self.biases;
        for (weights, feature) in self.inputs.iter().zip(features) {
            for (unit, weight) in units.iter_mut().zip(weights) {
                *unit += weight * feature;
            }
        }
        units.map(|unit| unit.max(0.0))
    }

    /// From 0 to 1.
    #[inline]
    pub fn probability(&self, features: &[f32; N]) -> f32 {
        let units = self.units(features).into_iter().zip(self.outputs);
        let logit = units.fold(self.constant, |sum, (unit, weight)| sum + unit * weight);
        1.0 / (1.0 + exp(-logit))
    }
}

/// Within a ten-thousandth. libm's branches on the size of `x`, which cost a twentieth of a route.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// A float this large has no fraction, so adding it rounds, into the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let x = x.clamp(-40.0, 40.0);
    let twos = x * LOG2_E + ROUNDER;
    let rest = x - (twos - ROUNDER) * LN_2;
    let series = 1.0 + rest * (1.0 + rest * (1.0 / 2.0 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    series * f32::from_bits(1.0_f32.to_bits().wrapping_add(twos.to_bits() << 23))
}
