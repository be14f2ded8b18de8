//! The settings that go into routing, and the result that comes out.

use tinyvec::{ArrayVec, TinyVec};

use crate::SkillId;

/// How many skills a [`Decision`] ranks.
pub(super) const RANKED: usize = 10;
const NEAR_MISSES: usize = 2;
/// The share of the minimum confidence from which a skill is a near miss.
const NEAR: f32 = 0.7;

/// Settings for routing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Routing {
    /// The most skills to select for a message; 3 by default. Mentions are never dropped.
    pub max_skills: usize,
    /// The confidence that a skill needs to be selected; 0.4 by default.
    pub min_confidence: f32,
    /// Whether only `$name` selects a skill, and no score does. Off by default.
    pub mentions_only: bool,
}

impl Default for Routing {
    fn default() -> Self {
        Self {
            max_skills: 3,
            min_confidence: 0.4,
            mentions_only: false,
        }
    }
}

/// A skill, and how well it fits a message.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Candidate {
    /// The skill.
    pub id: SkillId,
    /// Orders the skills for one message; not comparable between messages or libraries.
    pub score: f32,
    /// From 0 to 1, with the same meaning in any library. A mention has 1.
    pub confidence: f32,
    /// Whether the message names the skill as `$name`.
    pub mentioned: bool,
    /// Whether the message has one of the skill's triggers, word for word.
    pub triggered: bool,
}

/// Which skills a message gets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    selected: TinyVec<[Candidate; 4]>,
    ranked: ArrayVec<[Candidate; RANKED]>,
    /// The confidence from which an unselected skill is a near miss.
    near: f32,
}

impl Decision {
    /// Selects from the mentioned skills and at most ten ranked ones.
    #[doc(hidden)]
    #[inline]
    pub fn new(ranked: &[Candidate], mentions: &[SkillId], settings: &Routing) -> Self {
        let mut decision = Self {
            near: settings.min_confidence * NEAR,
            ..Self::default()
        };
        decision.ranked.extend_from_slice(ranked);
        for &id in mentions {
            let mut unranked = Candidate {
                id,
                ..Candidate::default()
            };
            let mention = decision
                .ranked
                .iter_mut()
                .find(|ranked| ranked.id == id)
                .unwrap_or(&mut unranked);
            (mention.confidence, mention.mentioned) = (1.0, true);
            decision.selected.push(*mention);
        }
        decision.select_routed(settings);
        decision
    }

    /// Adds the confident skills in order of rank, less the least confident if they are too many.
    fn select_routed(&mut self, settings: &Routing) {
        let is_confident =
            |skill: &&Candidate| !skill.mentioned && skill.confidence >= settings.min_confidence;
        let mut routed: ArrayVec<[Candidate; RANKED]> =
            self.ranked.iter().filter(is_confident).copied().collect();
        while routed.len() > settings.max_skills.saturating_sub(self.selected.len()) {
            let claim = |&at: &usize| (routed[at].triggered, routed[at].confidence.to_bits());
            let weakest = (0..routed.len()).rev().min_by_key(claim);
            routed.remove(weakest.unwrap_or_default());
        }
        self.selected.extend_from_slice(&routed);
    }

    /// Every mentioned skill, in order; then routed skills, best first, up to `max_skills` in all.
    pub fn selected(&self) -> &[Candidate] {
        &self.selected
    }

    /// At most two skills that were not selected, but are worth pointing the model to.
    pub fn near_misses(&self) -> impl Iterator<Item = &Candidate> {
        (self.ranked.iter())
            .filter(|candidate| {
                candidate.confidence >= self.near && !self.has_selected(candidate.id)
            })
            .take(NEAR_MISSES)
    }

    /// The ten skills that score best, selected or not. None with `mentions_only`.
    pub fn ranked(&self) -> &[Candidate] {
        &self.ranked
    }

    fn has_selected(&self, id: SkillId) -> bool {
        self.selected.iter().any(|candidate| candidate.id == id)
    }
}
