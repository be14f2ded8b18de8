//! The formula that scores a term in a skill: BM25F, with a gentler curve and a bursty idf.

use super::analysis::FIELDS;

/// The root of the weighted frequency at which a term has half its greatest impact.
const SATURATION: f32 = 3.0;

/// The numbers in the formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// What one occurrence counts in each field.
    pub fields: [f32; FIELDS.len()],
    /// How far the length of each field discounts it, from 0 to 1: BM25's b.
    pub lengths: [f32; FIELDS.len()],
    /// The power of idf.
    pub rarity: f32,
    /// The power of a term's mean frequency in the skills that have it. Topics get repeated.
    pub burstiness: f32,
    /// The power of the boost for a term that is mentioned only in passing, and hardly anywhere.
    pub uniqueness: f32,
}

/// How a term is spread over a library.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spread {
    /// The sum of its weighted frequencies.
    pub(super) total: f32,
    /// How many skills have it, a passing mention counting for less than one.
    pub(super) skills: f32,
}

impl Weights {
    /// From a run of `xtask weights`. The optimum is flat: later runs differ, and score the same.
    pub const FITTED: Self = Self {
        fields: [5.62, 1.5, 2.34, 0.08, 1.0],
        lengths: [0.2, 0.75, 0.33, 0.94, 0.75],
        rarity: 0.75,
        burstiness: 0.3,
        uniqueness: 0.5,
    };

    /// What one occurrence counts in each field of a skill, given the fields' lengths.
    pub(super) fn for_skill(
        &self,
        lengths: [u32; FIELDS.len()],
        means: [f32; FIELDS.len()],
    ) -> [f32; FIELDS.len()] {
        std::array::from_fn(|field| {
            let b = self.lengths[field];
            self.fields[field] / (1.0 - b + b * lengths[field].max(1) as f32 / means[field])
        })
    }

    /// The weight of a term that `holders` of the library's `skills` have: about 1 for a rare one.
    pub(super) fn for_term(&self, spread: Spread, holders: usize, skills: usize) -> f32 {
        let idf = |having: f32| libm::logf(1.0 + (skills as f32 - having + 0.5) / (having + 0.5));
        let rarity = if spread.skills > 1.0 {
            idf(spread.skills) / idf(1.0)
        } else {
            1.0
        };
        let burstiness = (spread.total + 0.3) / (holders as f32 + 0.3);
        libm::expf(
            self.rarity * libm::logf(rarity) + self.burstiness * libm::logf(burstiness)
                - self.uniqueness * libm::logf(spread.skills.clamp(0.1, 1.0)),
        )
    }
}

/// A term's impact, from 0 to 1, for its weighted frequency in a skill.
#[inline(always)]
pub(super) fn impact(frequency: f32) -> f32 {
    let root = frequency.sqrt();
    root / (root + SATURATION)
}
