//! Decides what a turn gains, given what the conversation holds and what it can afford.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use skills_core::{Candidate, Decision, History, Skill};

use super::blocks::Block;
use super::cache::CachedView;
use super::gain::{AddedSkill, Gain, InjectionKind};
use super::holdings::{Held, Holdings};
use super::render;
use super::request::RequestContext;
use super::settings::{Mode, Settings};
use super::transcript::UserTurn;

/// Longer text after a mention is the task itself, and is not copied into the instructions.
const MAX_ARGUMENT_BYTES: usize = 1000;

/// An upper bound on the bytes of the catalog's tags and note.
const NOTE_BYTES: usize = 400;

/// What stays the same for all turns of a request.
pub(super) struct Planner<'a> {
    pub(super) settings: &'a Settings,
    pub(super) view: &'a CachedView<'a>,
    pub(super) context: &'a RequestContext,
    /// Whether the provider holds a first turn that the journal knows nothing of.
    pub(super) has_unknown_start: bool,
}

/// A skill that was found for a turn.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Selected(Candidate),
    NearMiss(Candidate),
}

impl Choice {
    pub(super) fn all(decision: &Decision) -> Vec<Self> {
        let selected = decision.selected().iter().copied().map(Self::Selected);
        let near_misses = decision.near_misses().copied().map(Self::NearMiss);
        selected.chain(near_misses).collect()
    }
}

#[derive(Default)]
pub(super) struct TurnPlan {
    pub(super) gain: Gain,
    /// Selected skills that went in neither whole nor as pointers.
    pub(super) left_out: Vec<AddedSkill>,
}

impl Planner<'_> {
    /// Routes the last of `turns`, which are those of the conversation so far.
    pub(super) fn route(
        &self,
        turns: &[UserTurn<'_>],
        holdings: &Holdings,
        after_reset: bool,
    ) -> Decision {
        let skills = &self.view.skills;
        let recent = &turns[turns.len().saturating_sub(History::RECENT + 1)..];
        let mut earlier = Vec::from_iter(recent.iter().map(|turn| &*turn.text));
        let text = earlier.pop().unwrap_or_default();
        let held = holdings
            .topics(after_reset)
            .filter_map(|name| skills.by_name(name));
        let history = History {
            earlier: &earlier,
            held: &Vec::from_iter(held.map(Skill::id)),
        };
        skills.view().route_after(text, history, &skills.routing)
    }

    pub(super) fn plan(
        &self,
        turn: &UserTurn<'_>,
        choices: &[Choice],
        requested: &[String],
        holdings: &Holdings,
    ) -> TurnPlan {
        let draft = |after_reset, room| {
            let draft = Draft {
                planner: self,
                turn,
                holdings,
                after_reset,
                room,
                plan: TurnPlan::default(),
            };
            draft.fill(choices, requested)
        };
        let budget = self.settings.conversation_budget;
        let plan = draft(false, budget);
        if plan.gain.is_empty() || holdings.used + plan.gain.chars() <= budget {
            return plan;
        }
        // A reset may drop a skill that this turn needs, so the turn is planned again.
        let plan = draft(true, budget);
        if holdings.frozen == 0 || holdings.frozen + plan.gain.chars() <= budget {
            return plan;
        }
        draft(false, budget.saturating_sub(holdings.used))
    }
}

/// One attempt at a plan.
struct Draft<'a> {
    planner: &'a Planner<'a>,
    turn: &'a UserTurn<'a>,
    holdings: &'a Holdings,
    after_reset: bool,
    /// The most characters that routed instructions may take.
    room: usize,
    plan: TurnPlan,
}

/// How the conversation holds a skill, compared with the library's version of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Absent,
    Pointer,
    Outdated,
    Current,
}

impl<'a> Draft<'a> {
    fn fill(mut self, choices: &[Choice], requested: &[String]) -> TurnPlan {
        let Planner {
            settings,
            view,
            context,
            ..
        } = *self.planner;
        self.plan.gain.reader.clone_from(&context.reader);
        if !self.planner.has_unknown_start {
            self.add_catalog_and_always_on();
        }
        for skill in requested.iter().filter_map(|name| view.skills.get(name)) {
            self.add_required(skill, InjectionKind::Requested);
        }
        let mut is_best = true;
        for (rank, choice) in (1..).zip(choices) {
            match choice {
                Choice::Selected(candidate) if candidate.mentioned => self.add_mention(candidate),
                _ if settings.mode == Mode::Catalog => {}
                Choice::Selected(candidate) => {
                    self.add_selected(candidate, rank, mem::take(&mut is_best));
                }
                Choice::NearMiss(candidate) if context.reader.is_some() => {
                    self.add_pointer(candidate, rank);
                }
                Choice::NearMiss(_) => {}
            }
        }
        self.plan.gain.resets_budget = self.after_reset;
        self.plan
    }

    /// Adds the catalog and the skills that are always on, unless the conversation has them.
    fn add_catalog_and_always_on(&mut self) {
        let Planner {
            settings,
            view,
            context,
            ..
        } = *self.planner;
        if settings.mode == Mode::Catalog && !self.holdings.has_catalog {
            // The catalog counts characters, and one takes up to four bytes.
            let limit =
                (context.max_bytes).map_or(usize::MAX, |it| it.saturating_sub(NOTE_BYTES) / 4);
            let catalog = view.catalog(settings.turn_budget.min(limit));
            self.plan.gain.catalog = Some(catalog).filter(|catalog| catalog.chars > 0);
        }
        for name in &settings.always_on {
            // By name alone: in another view, a folder of this name may be another skill's.
            match view.skills.by_name(name) {
                Some(skill) => self.add_required(skill, InjectionKind::AlwaysOn),
                None if view.is_filtered_out(name) => {}
                None => tracing::warn!(
                    target: "skills_middleware::inject",
                    skill = name,
                    "a skill that is always on is no longer in the library",
                ),
            }
        }
    }

    /// Adds a skill that the application wants. A user could forge a host's expansion of it, so only
    /// a copy of our own counts as present.
    fn add_required(&mut self, skill: Skill<'_>, kind: InjectionKind) {
        let presence = self.presence(skill);
        let held = self.held(skill);
        let mut candidate = Candidate::new(skill.id());
        candidate.confidence = 1.0;
        let is_foreign = !self.has_added(skill) && held.is_some_and(|held| held.kind.is_none());
        if presence != Presence::Current || is_foreign {
            let block = self.instructions(skill, presence);
            self.push(self.describe(&candidate, kind, block));
        }
    }

    fn add_mention(&mut self, candidate: &Candidate) {
        let view = self.planner.view;
        let skill = view.skills.skill(candidate.skill);
        let mut expanded = self.turn.expanded_skills.iter();
        if expanded.any(|name| {
            view.skills
                .get(name)
                .is_some_and(|it| it.id() == skill.id())
        }) {
            return;
        }
        let presence = self.presence(skill);
        let instructions = self.instructions(skill, presence);
        let arguments = (instructions.takes_arguments)
            .then(|| self.arguments(skill))
            .flatten();
        // Instructions with other arguments in them are not the same instructions.
        let is_reminder = presence == Presence::Current && arguments.is_none();
        let block = if is_reminder {
            view.keep(Block::reminder(skill))
        } else {
            instructions
        };
        self.push(AddedSkill {
            is_reminder,
            arguments,
            ..self.describe(candidate, InjectionKind::Mention, block)
        });
    }

    fn add_selected(&mut self, candidate: &Candidate, rank: usize, is_best: bool) {
        let Planner {
            settings,
            view,
            context,
            ..
        } = *self.planner;
        let skill = view.skills.skill(candidate.skill);
        let presence = self.presence(skill);
        if presence == Presence::Current {
            return;
        }
        if settings.mode == Mode::Pointers {
            return self.add_pointer(candidate, rank);
        }
        let block = self.instructions(skill, presence);
        let has_reader = context.reader.is_some();
        let fits = self.plan.gain.chars() + block.chars <= settings.turn_budget.min(self.room)
            || (is_best && !has_reader && block.chars <= self.room);
        let added = self.describe(candidate, InjectionKind::Routed, block);
        // A model with tools of its own can probably read a file.
        let can_read_file = || {
            (context.has_tools || context.max_bytes.is_some())
                && view.skills.folder(skill).is_some()
        };
        if fits {
            self.push(added);
        } else if has_reader || (is_best && can_read_file()) {
            self.add_pointer(candidate, rank);
        } else {
            self.plan.left_out.push(added);
        }
    }

    fn add_pointer(&mut self, candidate: &Candidate, rank: usize) {
        let view = self.planner.view;
        let skill = view.skills.skill(candidate.skill);
        if matches!(self.presence(skill), Presence::Absent | Presence::Outdated) {
            let block = view.keep(Block::pointer(
                &view.skills,
                skill,
                rank,
                candidate.confidence,
            ));
            self.push(self.describe(candidate, InjectionKind::Pointer, block));
        }
    }

    fn presence(&self, skill: Skill<'_>) -> Presence {
        match self.held(skill) {
            _ if self.has_added(skill) => Presence::Current,
            None => Presence::Absent,
            Some(held) if !held.has_instructions() => Presence::Pointer,
            Some(held)
                if held
                    .version
                    .is_some_and(|it| it != self.planner.view.version(skill)) =>
            {
                Presence::Outdated
            }
            Some(_) => Presence::Current,
        }
    }

    fn held(&self, skill: Skill<'_>) -> Option<Held> {
        self.holdings.get(skill.name(), self.after_reset)
    }

    fn has_added(&self, skill: Skill<'_>) -> bool {
        (self.plan.gain.skills.iter()).any(|added| added.name == skill.name())
    }

    fn instructions(&self, skill: Skill<'_>, presence: Presence) -> Arc<Block> {
        let reader = self.planner.context.reader.as_deref();
        (self.planner.view).instructions(skill, reader, presence == Presence::Outdated)
    }

    /// The text that follows the skill's mention.
    fn arguments(&self, skill: Skill<'_>) -> Option<Range<usize>> {
        let text = &*self.turn.text;
        let view = self.planner.view.skills.view();
        let after = &text[view.after_mention(text, skill.id())?];
        let arguments = after.trim_start_matches([':', ',']).trim_start();
        let is_given = arguments.contains(char::is_alphanumeric);
        (is_given && arguments.len() <= MAX_ARGUMENT_BYTES)
            .then(|| text.len() - arguments.len()..text.len())
    }

    fn describe(
        &self,
        candidate: &Candidate,
        kind: InjectionKind,
        block: Arc<Block>,
    ) -> AddedSkill {
        let skills = &self.planner.view.skills;
        let skill = skills.skill(candidate.skill);
        AddedSkill {
            name: skill.name().to_owned(),
            kind,
            version: self.planner.view.version(skill),
            block,
            is_reminder: false,
            arguments: None,
            score: candidate.score,
            confidence: candidate.confidence,
            source: skills.location(skill),
        }
    }

    /// Adds a skill. Over a host's limit it becomes a pointer if the model can read it, or else is
    /// left out.
    fn push(&mut self, skill: AddedSkill) {
        self.plan.gain.skills.push(skill);
        let Some(max_bytes) = self.planner.context.max_bytes else {
            return;
        };
        let pieces = render::elements(&self.plan.gain, &self.turn.text);
        let is_over = pieces.iter().map(|it| it.text().len()).sum::<usize>() > max_bytes;
        let Some(added) = self.plan.gain.skills.pop_if(|_| is_over) else {
            return;
        };
        let view = self.planner.view;
        let has_reader = self.planner.context.reader.is_some();
        let can_be_read = |&skill: &Skill<'_>| has_reader || view.skills.folder(skill).is_some();
        match view.skills.by_name(&added.name).filter(can_be_read) {
            Some(skill) if added.kind != InjectionKind::Pointer && !added.is_reminder => {
                let is_pointed_to = self.presence(skill) == Presence::Pointer;
                if !is_pointed_to || added.kind == InjectionKind::Mention {
                    let rank = self.plan.gain.skills.len() + 1;
                    let block =
                        view.keep(Block::pointer(&view.skills, skill, rank, added.confidence));
                    self.push(AddedSkill {
                        kind: InjectionKind::Pointer,
                        block,
                        ..added
                    });
                }
            }
            _ => self.plan.left_out.push(added),
        }
    }
}
