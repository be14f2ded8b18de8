//! Walks a conversation from its first user turn, and works out the text of each.

use super::addition::Addition;
use super::budget::{Ledger, Plan, Planner};
use super::turn_text::TurnText;
use super::wrapping::Piece;
use super::{Edit, Injection, UserText, Wrapping, report};

struct Replayed<'a> {
    original: &'a [UserText<'a>],
    text: TurnText<'a>,
    addition: Addition,
}

/// The edits to make, and what the newest turn gains by them.
pub(super) fn replay(planner: &Planner<'_>, texts: &[UserText<'_>]) -> (Vec<Edit>, Injection) {
    let turns = plan_turns(planner, texts);
    let newest = turns.len().saturating_sub(1);
    let mut edits = Vec::new();
    let mut injection = Injection::default();
    let mut position = 0;
    for (number, turn) in turns.into_iter().enumerate() {
        let wrapping = render(planner, &turn.addition);
        if number == newest {
            injection = report::announce(planner, &turn.addition, &wrapping, &turn.text);
        }
        edits.extend(turn.text.edits(wrapping, turn.original, position));
        position += turn.original.len();
    }
    (edits, injection)
}

fn plan_turns<'a>(planner: &Planner<'_>, texts: &'a [UserText<'a>]) -> Vec<Replayed<'a>> {
    let newest = texts.last().map(|text| text.turn);
    let mut turns: Vec<Replayed<'a>> = Vec::with_capacity(texts.len());
    let mut ledger = Ledger::default();
    let mut last_reset = 0;
    for original in texts.chunk_by(|a, b| a.turn == b.turn) {
        let is_skipped = planner.settings.last_turn_only && Some(original[0].turn) != newest;
        let (text, plan) = if is_skipped {
            (TurnText::whole(original), None)
        } else {
            plan_turn(planner, &ledger, original)
        };
        let mut addition = Addition::default();
        if let Some(plan) = plan {
            if plan.resets {
                ledger = ledger.after_reset();
                for earlier in &mut turns[last_reset..] {
                    earlier.addition.drop_routed();
                }
                last_reset = turns.len();
            }
            ledger.record(&plan.addition);
            addition = plan.addition;
        }
        turns.push(Replayed {
            original,
            text,
            addition,
        });
    }
    turns
}

/// A leading block is ours only if it is exactly what we would add to the rest of the turn.
/// Anything else is the user's text, however much it looks like ours.
fn plan_turn<'a>(
    planner: &Planner<'_>,
    ledger: &Ledger,
    turn: &[UserText<'a>],
) -> (TurnText<'a>, Option<Plan>) {
    let plan =
        |text: &TurnText<'_>| (!text.is_blank()).then(|| planner.plan(ledger, &text.joined()));
    if let Some((leading, text)) = TurnText::unwrapped(turn)
        && let Some(plan) = plan(&text)
        && would_write(planner, &plan.addition, leading)
    {
        return (text, Some(plan));
    }
    let text = TurnText::whole(turn);
    let plan = plan(&text);
    (text, plan)
}

/// Whether `addition` reads as `leading`, now or once a later turn has reset the budget.
fn would_write(planner: &Planner<'_>, addition: &Addition, leading: &str) -> bool {
    let mut after_reset = addition.clone();
    after_reset.drop_routed();
    [addition, &after_reset]
        .into_iter()
        .map(|form| render(planner, form))
        .any(|wrapping| String::from_iter(wrapping.before().map(Piece::text)) == leading)
}

fn render(planner: &Planner<'_>, addition: &Addition) -> Wrapping {
    addition.render(&planner.recall.skills, planner.offers_reader)
}
