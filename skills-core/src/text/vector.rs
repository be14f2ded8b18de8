//! The meaning of a text, as the sum of its words' vectors.
//!
//! Sums and products are whole numbers, and the rest is basic floating-point arithmetic in a fixed
//! order, so results are the same on every machine.

use super::dictionary::{PACKED, Row};
use crate::simd::vectorised;

pub(crate) const DIMENSIONS: usize = PACKED * 2;
/// The length of a unit vector. The product of two, rounding included, then fits in 16 bits.
const UNIT: f32 = 170.0;
/// The length of the vector of a typical word that names a topic.
const WORD_LENGTH: f32 = 48_000.0;

/// A word's values, from -8 to 7, are stored with this added.
const OFFSET: i16 = 8;

/// A unit vector as the index stores it, or all zeros for a text without a known word.
pub(crate) type Stored = [u8; DIMENSIONS];

/// A direction, in the form that is quickest to compare with stored ones.
#[derive(Clone, Copy)]
pub(crate) struct Vector([i16; DIMENSIONS]);

impl Vector {
    #[inline(always)]
    pub(crate) fn load(stored: &Stored) -> Self {
        let mut values = [0; DIMENSIONS];
        for (value, &byte) in values.iter_mut().zip(stored) {
            *value = i16::from(byte as i8);
        }
        Self(values)
    }

    pub(crate) fn store(&self) -> Stored {
        self.0.map(|value| value as u8)
    }

    /// The cosine with a stored vector, as a whole number for [`Vector::to_cosine`].
    #[inline(always)]
    pub(crate) fn dot(&self, other: &Stored) -> i16 {
        let (mut sum, mut at) = (0_i16, 0);
        while at < DIMENSIONS {
            sum = sum.wrapping_add(self.0[at].wrapping_mul(other[at] as i8 as i16));
            at += 1;
        }
        sum
    }

    #[inline]
    pub(crate) fn to_cosine(dot: i32) -> f32 {
        dot as f32 * (1.0 / (UNIT * UNIT))
    }

    /// From -1 to 1.
    #[inline(always)]
    pub(crate) fn cosine(&self, other: &Stored) -> f32 {
        Self::to_cosine(self.dot(other).into())
    }

    /// The greatest cosine with any of some vectors, or 0 if that is greater.
    #[inline(always)]
    pub(crate) fn nearest(&self, others: &[Stored]) -> f32 {
        let mut greatest = 0;
        for other in others {
            greatest = self.dot(other).max(greatest);
        }
        Self::to_cosine(greatest.into())
    }
}

/// A sum of vectors.
#[derive(Clone)]
pub(crate) struct Sum([i32; DIMENSIONS]);

impl Default for Sum {
    fn default() -> Self {
        Self([0; DIMENSIONS])
    }
}

impl Sum {
    /// Takes eight values from each four bytes. The order of the dimensions makes no difference, and
    /// this one needs no shuffling.
    #[inline(always)]
    fn add_packed(&mut self, values: &[u8; PACKED], scale: i32) {
        const GROUPS: usize = PACKED / 4;
        let (groups, mut place) = (values.as_chunks().0, 0);
        while place < 8 {
            let mut at = 0;
            while at < GROUPS {
                let value = i32::from_le_bytes(groups[at]) >> (4 * place) & 15;
                self.0[place * GROUPS + at] += value * scale;
                at += 1;
            }
            place += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, vector: &Vector, weight: i32) {
        let mut at = 0;
        while at < DIMENSIONS {
            self.0[at] += vector.0[at] as i32 * weight;
            at += 1;
        }
    }

    /// Its direction, and its strength: about 1 for one word that names a topic, and near 0 for
    /// "yes, please".
    #[inline(always)]
    pub(crate) fn normalise(&self) -> (Vector, f32) {
        let (mut squares, mut at) = (0, 0);
        while at < DIMENSIONS {
            squares += self.0[at] as i64 * self.0[at] as i64;
            at += 1;
        }
        let length = (squares as f32).sqrt();
        // The scale has this many binary places, so that whole numbers do the rounding.
        const PLACES: u32 = 22;
        let scale = (UNIT * (1 << PLACES) as f32 / length.max(1.0)) as i32;
        let (mut unit, mut at) = ([0; DIMENSIONS], 0);
        while at < DIMENSIONS {
            let value = (self.0[at] * scale + (1 << (PLACES - 1))) >> PLACES;
            unit[at] = value.clamp(-127, 127) as i16;
            at += 1;
        }
        (Vector(unit), length / WORD_LENGTH)
    }
}

/// The direction and the strength of some words together, as [`Sum::normalise`] gives them.
pub(crate) fn embed(words: &[Row]) -> (Vector, f32) {
    vectorised(
        #[inline(always)]
        || {
            let (mut sum, mut total_scale) = (Sum::default(), 0);
            for (position, word) in words.iter().enumerate() {
                // A text names its topic early, so weights fall from 16 to 4.
                let weight = 4 + 144 / (12 + position as u32);
                let (scale, values) = word.vector();
                let scale = i32::from(scale) * weight as i32;
                total_scale += scale;
                sum.add_packed(values, scale);
            }
            sum.add(&Vector([-OFFSET; DIMENSIONS]), total_scale);
            sum.normalise()
        },
    )
}
