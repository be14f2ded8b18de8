//! Turns features into a probability.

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
        1.0 / (1.0 + libm::expf(-logit))
    }
}
