//! Measures a message, and how each of its candidates fits it.

use super::decision::{COMPARED, Candidate};
use super::overlap::{Overlap, max};
use super::query::{Mass, Query};
use super::settings::History;
use crate::View;
use crate::index::layout::{Section, Slot, number};
use crate::simd::vectorised;
use crate::text::cues::Cues;
use crate::text::request;
use crate::text::vector::Vector;

/// Of the skills that a conversation holds, only so many are compared with the message.
const MOST_HELD: usize = 64;

/// What is the same for all the candidates.
pub(super) struct MessageMeasures {
    pub(super) mass: Mass,
    pub(super) words: usize,
    /// The length of the sum of its word vectors.
    pub(super) strength: f32,
    pub(super) cues: Cues,
    /// The cosine with the nearest sample that needs no skill, if the library has any.
    pub(super) counterexample: Option<f32>,
    /// How many skills there are to choose from, and the mean words in their instructions.
    pub(super) skills: usize,
    pub(super) instruction_words: u32,
    pub(super) conversation: Option<ConversationMeasures>,
}

#[derive(Clone, Copy)]
pub(super) struct ConversationMeasures {
    /// The cosine of the message with the nearest skill that the conversation holds, if any.
    pub(super) held: Option<f32>,
    /// Its cosine with the earlier messages.
    pub(super) continuity: f32,
    /// Whether it opens with a word such as "and".
    pub(super) is_continuation: bool,
}

/// One candidate, apart from its rivals.
#[derive(Clone, Copy, Default)]
pub(super) struct SkillMeasures {
    pub(super) is_triggered: bool,
    pub(super) is_held: bool,
    pub(super) overlap: Overlap,
    pub(super) cosines: Cosines,
    /// The words in its name, in its description, tags and triggers, and in its samples.
    pub(super) name_words: u32,
    pub(super) description_words: u32,
    pub(super) sample_words: u32,
    pub(super) examples: usize,
    /// The bytes of its instructions.
    pub(super) size: u32,
}

/// The cosines of the message with a skill's vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Cosines {
    pub(super) centroid: f32,
    pub(super) nearest_example: f32,
    pub(super) name: f32,
    pub(super) instructions: f32,
    /// With the centroid, less the part that the first candidate accounts for.
    pub(super) beyond_first: f32,
    /// Of the earlier messages with the centroid.
    pub(super) earlier: f32,
}

/// A message that has been read for one view.
pub(super) struct Message<'a> {
    pub(super) view: View<'a>,
    pub(super) text: &'a str,
    pub(super) query: &'a Query,
    pub(super) vector: Vector,
    pub(super) strength: f32,
    pub(super) cues: Cues,
    pub(super) history: History<'a>,
    /// The vector of the earlier messages, unless this one opens the conversation.
    pub(super) earlier: Option<Vector>,
}

impl Message<'_> {
    #[inline(always)]
    pub(super) fn measure(&self) -> MessageMeasures {
        let (index, vector) = (self.view.index, &self.vector);
        let held = self
            .history
            .held
            .iter()
            .filter(|&&id| self.view.contains(id))
            .take(MOST_HELD);
        let held = held.map(|&id| vector.cosine(self.view.skill(id).centroid()));
        let layer = self.view.parts().1.map(|layer| layer.index);
        let counterexamples = [index]
            .into_iter()
            .chain(layer)
            .map(|it| it.counterexamples())
            .filter(|it| !it.is_empty());
        let larger = layer
            .filter(|layer| layer.len() > index.len())
            .unwrap_or(index);
        MessageMeasures {
            mass: self.query.mass,
            words: self.query.tokens.len(),
            strength: self.strength,
            cues: self.cues,
            counterexample: counterexamples.map(|it| vector.nearest(it)).reduce(max),
            skills: self.view.routable(),
            instruction_words: number(larger.section(Section::Statistics), 1),
            conversation: self.earlier.map(|earlier| ConversationMeasures {
                held: held.reduce(max),
                continuity: vector.cosine(&earlier.store()),
                is_continuation: request::is_continuation(self.text),
            }),
        }
    }

    #[inline(always)]
    pub(super) fn measure_skills(&self, candidates: &[Candidate]) -> Vec<SkillMeasures> {
        let (vector, candidates) = (&self.vector, &candidates[..candidates.len().min(COMPARED)]);
        let Some(first) = candidates.first() else {
            return Vec::new();
        };
        let first = self.view.skill(first.skill).centroid();
        let (first_cosine, first) = (vector.cosine(first), Vector::load(first));
        let overlaps = vectorised(
            #[inline(always)]
            || Overlap::of_each(self.view, &self.query.hits, candidates),
        );
        let mut measures = Vec::with_capacity(candidates.len());
        for (at, candidate) in candidates.iter().enumerate() {
            let skill = self.view.skill(candidate.skill);
            let (vectors, [name_words, description_words]) =
                (skill.vectors(), skill.numbers(Slot::Lengths));
            let centroid = vector.cosine(skill.centroid());
            measures.push(SkillMeasures {
                is_triggered: candidate.triggered,
                is_held: self.history.held.contains(&candidate.skill),
                overlap: overlaps.at(at),
                cosines: Cosines {
                    centroid,
                    nearest_example: vector.nearest(vectors.examples),
                    name: vector.cosine(vectors.name),
                    instructions: vector.cosine(vectors.instructions),
                    beyond_first: centroid - first_cosine * first.cosine(skill.centroid()),
                    earlier: self
                        .earlier
                        .as_ref()
                        .map_or(0.0, |it| it.cosine(skill.centroid())),
                },
                name_words,
                description_words,
                sample_words: skill.numbers(Slot::Samples)[0],
                examples: vectors.examples.len(),
                size: skill.numbers(Slot::Instructions)[1],
            });
        }
        measures
    }
}
