//! The result of routing.

use super::settings::Routing;
use crate::{Skill, SkillId};

/// How many skills a [`Decision`] ranks.
pub(super) const RANKED: usize = Routing::MOST_SKILLS;
/// How many of those are compared with the message in full. Only a trigger selects the others.
pub(super) const COMPARED: usize = 6;
const NEAR_MISSES: usize = 2;
/// The share of the minimum confidence from which a skill is a near miss.
const NEAR: f32 = 0.7;

/// A skill, and how well it fits a message.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Candidate<S = SkillId> {
    /// The skill, or its id.
    pub skill: S,
    /// Orders the skills for one message, by words and meaning together. The scores of the ranked
    /// skills add up to at most 1, and are 0 past the sixth.
    pub score: f32,
    /// What the words that it shares with the message score: about 1 for each rare one. Past
    /// the sixth rank, 0 unless it is among the ten best by words.
    pub word_score: f32,
    /// The cosine of the message with the nearest of the skill's vectors, from 0 to 1. Past the
    /// sixth rank, 0 unless it is among the ten nearest.
    pub similarity: f32,
    /// From 0 to 1, with the same meaning in any library. A mention has 1.
    pub confidence: f32,
    /// Whether the message names the skill as `$name`.
    pub mentioned: bool,
    /// Whether the message has one of the skill's triggers, word for word.
    pub triggered: bool,
}

impl Candidate {
    /// A skill with no evidence for it.
    pub fn new(skill: SkillId) -> Self {
        Self {
            skill,
            ..Self::default()
        }
    }

    /// The same, with the skill itself in place of its id.
    pub fn with_skill(self, skill: Skill<'_>) -> Candidate<Skill<'_>> {
        Candidate {
            skill,
            score: self.score,
            word_score: self.word_score,
            similarity: self.similarity,
            confidence: self.confidence,
            mentioned: self.mentioned,
            triggered: self.triggered,
        }
    }
}

/// Which skills a message gets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    selected: Vec<Candidate>,
    ranked: Vec<Candidate>,
    /// The confidence from which an unselected skill is a near miss.
    near: f32,
}

impl Decision {
    /// Selects from the mentioned skills and at most ten ranked ones.
    #[doc(hidden)]
    pub fn new(mut ranked: Vec<Candidate>, mentions: &[SkillId], settings: &Routing) -> Self {
        let mut selected = Vec::new();
        for &id in mentions {
            let mut unranked = Candidate::new(id);
            let mention = ranked
                .iter_mut()
                .find(|it| it.skill == id)
                .unwrap_or(&mut unranked);
            (mention.confidence, mention.mentioned) = (1.0, true);
            selected.push(*mention);
        }
        let is_confident =
            |it: &&Candidate| !it.mentioned && it.confidence >= settings.min_confidence;
        selected.extend(ranked.iter().filter(is_confident));
        // Of too many, the least confident go. Mentions all stay.
        while selected.len() > settings.max_skills.max(mentions.len()) {
            let strength =
                |&at: &usize| (selected[at].triggered, selected[at].confidence.to_bits());
            let weakest = (mentions.len()..selected.len()).rev().min_by_key(strength);
            selected.remove(weakest.unwrap_or_default());
        }
        Self {
            selected,
            ranked,
            near: settings.min_confidence * NEAR,
        }
    }

    /// Every mentioned skill, in order; then routed skills, best first, up to `max_skills` in all.
    pub fn selected(&self) -> &[Candidate] {
        &self.selected
    }

    /// At most two skills that were not selected, but are worth pointing the model to.
    pub fn near_misses(&self) -> impl Iterator<Item = &Candidate> {
        (self.ranked.iter())
            .filter(|candidate| {
                candidate.confidence >= self.near && !self.has_selected(candidate.skill)
            })
            .take(NEAR_MISSES)
    }

    /// The ten skills that score best, selected or not. None with `mentions_only`.
    pub fn ranked(&self) -> &[Candidate] {
        &self.ranked
    }

    fn has_selected(&self, id: SkillId) -> bool {
        self.selected.iter().any(|candidate| candidate.skill == id)
    }
}
