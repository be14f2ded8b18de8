//! The vectors of an index's skills.

use super::layout::{Section, Slot};
use super::{Index, Skill};
use crate::text::vector::{DIMENSIONS, Stored};

const ZERO: &Stored = &[0; DIMENSIONS];

/// The vectors of one skill, other than its centroid.
#[derive(Clone, Copy)]
pub(crate) struct SkillVectors<'a> {
    pub(crate) name: &'a Stored,
    pub(crate) instructions: &'a Stored,
    /// Its description, each sentence of that, each trigger and each sample.
    pub(crate) examples: &'a [Stored],
}

impl Index {
    /// One for each skill. They are stored together, since a message is compared with them all.
    pub(crate) fn centroids(&self) -> &[Stored] {
        self.section(Section::Centroids).as_chunks().0
    }

    /// The vectors of the samples that need no skill.
    pub(crate) fn counterexamples(&self) -> &[Stored] {
        self.section(Section::Counterexamples).as_chunks().0
    }
}

impl<'a> Skill<'a> {
    /// The weighted mean of its name, description, triggers and samples.
    #[inline]
    pub(crate) fn centroid(self) -> &'a Stored {
        let centroids = self.index.centroids();
        centroids.get(self.id().position()).unwrap_or(ZERO)
    }

    #[inline(always)]
    pub(crate) fn vectors(self) -> SkillVectors<'a> {
        let [start, count] = self.numbers(Slot::Vectors).map(|number| number as usize);
        let all: &[Stored] = self.index.section(Section::Vectors).as_chunks().0;
        let own = all.get(start..).and_then(|rest| rest.get(..count));
        let (name, instructions, examples) = match own {
            Some([name, instructions, examples @ ..]) => (name, instructions, examples),
            _ => (ZERO, ZERO, &[][..]),
        };
        SkillVectors {
            name,
            instructions,
            examples,
        }
    }
}
