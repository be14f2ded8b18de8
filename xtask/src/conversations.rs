//! Real conversations, as messages to fit to and as a test.

use fastrand::Rng;
use skills_core::tuning::Network;
use skills_core::{Decision, History, Routing, SkillId, View};

use crate::messages::{Kind, Message};
use crate::suite::{Conversation, Turn};

/// How often a turn's skill is taken to have been missed, so that a later turn has to find it.
const MISSED: f32 = 0.15;

fn needed(turn: &Turn, view: View<'_>) -> Vec<SkillId> {
    let skills = turn.expect.iter().filter_map(|name| view.by_name(name));
    skills.map(|skill| skill.id()).collect()
}

/// Each turn, with the skills that the turns before it needed.
pub(crate) fn messages<'a>(
    conversation: &'a Conversation,
    view: View<'_>,
    rng: &mut Rng,
) -> Vec<Message<'a>> {
    let (mut messages, mut earlier, mut held) = (Vec::new(), Vec::new(), Vec::new());
    for turn in &conversation.turns {
        let needed = needed(turn, view);
        let is_covered = needed.iter().any(|id| held.contains(id));
        let kind = if is_covered {
            Kind::RealFollowUp
        } else {
            Kind::RealNewTopic
        };
        messages.push(Message {
            earlier: earlier.clone(),
            held: held.clone(),
            ..Message::new(kind, &turn.user, &[&turn.expect])
        });
        earlier.push(&*turn.user);
        if !is_covered && rng.f32() > MISSED {
            held.extend(needed);
        }
    }
    messages
}

/// The share of turns whose skill is in the conversation by then, and the mean number of skills
/// that a conversation gets and never needs.
pub(crate) fn score(conversations: &[Conversation], view: View<'_>, network: &Network) -> [f64; 2] {
    let (mut turns, mut covered, mut strays) = (0, 0, 0);
    for conversation in conversations {
        let (mut earlier, mut held, mut ever_needed) = (Vec::new(), Vec::new(), Vec::new());
        for turn in &conversation.turns {
            let evidence = view.evidence(
                &turn.user,
                History {
                    earlier: &earlier,
                    held: &held,
                },
            );
            let decision = Decision::new(network.rank(evidence), &[], &Routing::default());
            let selected = decision.selected().iter().map(|it| it.skill);
            let new = Vec::from_iter(selected.filter(|id| !held.contains(id)));
            held.extend(new);
            earlier.push(&turn.user);
            let needed = needed(turn, view);
            turns += 1;
            covered += u32::from(needed.iter().any(|id| held.contains(id)));
            ever_needed.extend(needed);
        }
        strays += held.iter().filter(|id| !ever_needed.contains(id)).count();
    }
    [
        f64::from(covered) / f64::from(turns),
        strays as f64 / conversations.len() as f64,
    ]
}
