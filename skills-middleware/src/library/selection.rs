//! The router's answer for one message.

use std::fmt;

use skills_core::{Candidate, Decision, History, Skill, SkillId};

use super::Snapshot;

/// The skills that a message needs. It keeps the version of the library that it was made from.
#[derive(Clone)]
pub struct Selection {
    snapshot: Snapshot,
    decision: Decision,
    held: Vec<SkillId>,
}

impl Selection {
    pub(super) fn new(snapshot: Snapshot, text: &str) -> Self {
        let decision = snapshot.view().route(text, &snapshot.routing);
        Self {
            snapshot,
            decision,
            held: Vec::new(),
        }
    }

    /// The selected skills: mentions in their order, then the others, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Candidate<Skill<'_>>> {
        self.resolve(self.decision.selected())
    }

    /// The names of the selected skills.
    pub fn names(&self) -> Vec<&str> {
        self.iter().map(|found| found.skill.name()).collect()
    }

    /// The names of the skills that the earlier messages of [`Snapshot::route_after`] selected.
    pub fn held(&self) -> Vec<&str> {
        self.held
            .iter()
            .map(|&id| self.snapshot.skill(id).name())
            .collect()
    }

    /// Whether no skill applies.
    pub fn is_empty(&self) -> bool {
        self.decision.selected().is_empty()
    }

    /// The ten skills with the best scores, selected or not.
    pub fn ranked(&self) -> impl ExactSizeIterator<Item = Candidate<Skill<'_>>> {
        self.resolve(self.decision.ranked())
    }

    /// What another minimum confidence would select from the same ranking, without routing again.
    /// The skills that earlier messages left [`held`](Self::held) stay as they are.
    #[must_use]
    pub fn with_min_confidence(mut self, confidence: f32) -> Self {
        self.snapshot.routing.min_confidence = confidence;
        let mentioned = self.decision.selected().iter().filter(|it| it.mentioned);
        let mentions = Vec::from_iter(mentioned.map(|it| it.skill));
        self.decision = Decision::new(
            self.decision.ranked().into(),
            &mentions,
            &self.snapshot.routing,
        );
        self
    }

    fn resolve<'a>(
        &'a self,
        found: &'a [Candidate],
    ) -> impl ExactSizeIterator<Item = Candidate<Skill<'a>>> {
        found
            .iter()
            .map(|it| it.with_skill(self.snapshot.skill(it.skill)))
    }
}

impl fmt::Debug for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selection").field(&self.names()).finish()
    }
}

impl Snapshot {
    /// Like [`Skills::route`](crate::Skills::route), on this version.
    pub fn route(&self, text: &str) -> Selection {
        Selection::new(self.clone(), text)
    }

    /// Routes a message that follows the user's `earlier` ones, oldest first, as a layer would.
    pub fn route_after(&self, earlier: &[&str], text: &str) -> Selection {
        let held = self.view().held_after(earlier, &self.routing);
        let history = History {
            earlier,
            held: &held,
        };
        let decision = self.view().route_after(text, history, &self.routing);
        Selection {
            snapshot: self.clone(),
            decision,
            held,
        }
    }
}
