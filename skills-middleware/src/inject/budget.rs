//! Decides what a turn gains, given what the conversation already holds and what it can afford.

use std::collections::BTreeMap;
use std::sync::Arc;

use skills_core::{Candidate, SkillId};

use super::addition::{Addition, Entry};
use super::blocks::Block;
use super::injector::Settings;
use super::memo::{Choice, Recall};
use super::{InjectionKind, Mode};

/// The most words that a pointer gives as its reason.
const MAX_MATCHED_WORDS: usize = 5;

/// What the earlier turns of a conversation have gained.
#[derive(Default)]
pub(super) struct Ledger {
    /// The most lasting way in which each skill is present.
    held: BTreeMap<SkillId, InjectionKind>,
    /// Characters added since the last reset.
    chars: usize,
    has_begun: bool,
}

impl Ledger {
    pub(super) fn record(&mut self, addition: &Addition) {
        for entry in &addition.entries {
            self.held.insert(entry.candidate.id, entry.kind);
        }
        self.chars += addition.chars();
        self.has_begun = true;
    }

    /// The ledger once the routed blocks are dropped.
    pub(super) fn after_reset(&self) -> Self {
        let mut held = self.held.clone();
        held.retain(|_, kind| !kind.is_routed());
        Self {
            held,
            chars: 0,
            has_begun: self.has_begun,
        }
    }
}

/// What stays the same for all turns of a request.
pub(super) struct Planner<'a> {
    pub(super) settings: &'a Settings,
    pub(super) recall: Recall<'a>,
    pub(super) offers_reader: bool,
    pub(super) has_hidden_turns: bool,
}

pub(super) struct Plan {
    pub(super) addition: Addition,
    /// Whether the earlier routed blocks must go to make room.
    pub(super) resets: bool,
}

impl Planner<'_> {
    pub(super) fn plan(&self, ledger: &Ledger, text: &str) -> Plan {
        let choices = self.recall.route(text);
        let addition = self.addition(ledger, &choices, text);
        let resets = !addition.is_empty()
            && ledger.chars + addition.chars() > self.settings.conversation_budget;
        // A reset may drop a skill that this turn needs and was counting on.
        let addition = if resets {
            self.addition(&ledger.after_reset(), &choices, text)
        } else {
            addition
        };
        Plan { addition, resets }
    }

    fn addition(&self, ledger: &Ledger, choices: &[Choice], text: &str) -> Addition {
        let mut addition = Addition::default();
        if !ledger.has_begun && !self.has_hidden_turns {
            self.open(&mut addition);
        }
        let always_on: Vec<_> = addition.entries.iter().map(|e| e.candidate.id).collect();
        let mut is_best = true;
        for (rank, choice) in (1..).zip(choices) {
            let candidate = choice.candidate;
            let held = if always_on.contains(&candidate.id) {
                Some(InjectionKind::AlwaysOn)
            } else {
                ledger.held.get(&candidate.id).copied()
            };
            if candidate.mentioned {
                addition.entries.push(self.mention(candidate, held));
                continue;
            }
            match self.admit(choice, is_best, held, addition.chars()) {
                Verdict::Instructions(block) => {
                    addition
                        .entries
                        .push(entry(candidate, InjectionKind::Routed, block));
                }
                Verdict::Pointer => {
                    let block = self.pointer(choice, rank, text);
                    addition
                        .entries
                        .push(entry(candidate, InjectionKind::Pointer, block));
                }
                Verdict::TooLarge => addition.too_large = Some(candidate),
                Verdict::Nothing => {}
            }
            is_best = false;
        }
        addition
    }

    /// Adds what only the first turn gets.
    fn open(&self, addition: &mut Addition) {
        if self.settings.mode == Mode::Catalog {
            let catalog = self.recall.catalog(self.settings.turn_budget);
            addition.catalog = Some(catalog).filter(|catalog| catalog.chars > 0);
        }
        let names = self.settings.always_on.iter();
        for id in names.filter_map(|name| self.recall.always_on(name)) {
            let candidate = Candidate {
                id,
                confidence: 1.0,
                ..Candidate::default()
            };
            let block = self.recall.instructions(id);
            addition
                .entries
                .push(entry(candidate, InjectionKind::AlwaysOn, block));
        }
    }

    fn mention(&self, candidate: Candidate, held: Option<InjectionKind>) -> Entry {
        let instructions = || self.recall.instructions(candidate.id);
        if matches!(held, None | Some(InjectionKind::Pointer)) {
            return entry(candidate, InjectionKind::Mention, instructions());
        }
        let reminder = Block::reminder(self.recall.skills.skill(candidate.id));
        Entry {
            after_reset: (held == Some(InjectionKind::Routed)).then(instructions),
            ..entry(candidate, InjectionKind::Mention, Arc::new(reminder))
        }
    }

    /// How a routed skill goes into a turn that has gained `used` characters so far.
    fn admit(
        &self,
        choice: &Choice,
        is_best: bool,
        held: Option<InjectionKind>,
        used: usize,
    ) -> Verdict {
        let settings = self.settings;
        if settings.mode == Mode::Catalog || held.is_some_and(|kind| kind != InjectionKind::Pointer)
        {
            return Verdict::Nothing;
        }
        let can_point = self.offers_reader || settings.mode == Mode::Pointers;
        if settings.mode == Mode::Instructions && !choice.is_near_miss {
            let block = self.recall.instructions(choice.candidate.id);
            if used + block.chars <= settings.turn_budget {
                return Verdict::Instructions(block);
            }
            if is_best && !can_point {
                return if block.chars <= settings.conversation_budget {
                    Verdict::Instructions(block)
                } else {
                    Verdict::TooLarge
                };
            }
        }
        let is_worth_pointing = !choice.is_near_miss || self.offers_reader;
        if can_point && is_worth_pointing && held.is_none() {
            Verdict::Pointer
        } else {
            Verdict::Nothing
        }
    }

    fn pointer(&self, choice: &Choice, rank: usize, text: &str) -> Arc<Block> {
        let render = || {
            let skills = &self.recall.skills;
            let Candidate { id, confidence, .. } = choice.candidate;
            let mut words = skills.view().matched_words(text, id);
            words.truncate(MAX_MATCHED_WORDS);
            Arc::new(Block::pointer(
                skills,
                skills.skill(id),
                rank,
                confidence,
                &words,
            ))
        };
        Arc::clone(choice.pointer.get_or_init(render))
    }
}

enum Verdict {
    Instructions(Arc<Block>),
    Pointer,
    TooLarge,
    Nothing,
}

fn entry(candidate: Candidate, kind: InjectionKind, block: Arc<Block>) -> Entry {
    Entry {
        candidate,
        kind,
        block,
        after_reset: None,
    }
}
