//! What each kind of error costs. These numbers set the balance between finding and staying quiet.

use skills_core::Candidate;

use crate::libraries::Shape;
use crate::messages::Kind;
use crate::suite::{Group, Suite};
use crate::train::{Example, Label};
use crate::trials::Trial;

/// How much each shape of library counts.
pub(crate) const SHAPES: [(Shape, f64); 10] = [
    (Shape::Whole, 3.0),
    (Shape::Bodiless, 0.5),
    (Shape::OneLine, 1.0),
    (Shape::Part, 2.0),
    (Shape::Five, 1.0),
    (Shape::Small, 1.0),
    (Shape::Filtered, 0.4),
    (Shape::Sampled, 2.0),
    (Shape::Taught, 0.35),
    (Shape::Mixed, 1.0),
];

/// How much each kind of message counts in an everyday library, a technical one and one for
/// practice. A well-described library can afford to be strict about messages near its topics.
pub(crate) const KINDS: [(Kind, [f64; 3]); 23] = [
    (Kind::Request, [1.0, 1.495, 1.0]),
    (Kind::Untaught, [1.0; 3]),
    (Kind::Sample, [0.3; 3]),
    (Kind::Page, [0.05; 3]),
    (Kind::Keyword, [0.1; 3]),
    (Kind::TwoNeeds, [0.2; 3]),
    (Kind::Near, [1.04, 3.2, 0.8]),
    (Kind::Chat, [2.0, 2.4, 2.0]),
    (Kind::Trivia, [0.3; 3]),
    (Kind::OffTopicPage, [0.05; 3]),
    (Kind::Unserved, [0.03; 3]),
    (Kind::Elsewhere, [0.4, 0.24, 0.4]),
    (Kind::Reply, [0.6, 0.3, 0.6]),
    (Kind::Chore, [0.3; 3]),
    (Kind::Denied, [1.0; 3]),
    (Kind::Jargon, [0.1; 3]),
    (Kind::SharedWord, [0.15; 3]),
    (Kind::NewTopic, [0.4; 3]),
    (Kind::FollowUp, [0.4; 3]),
    (Kind::Fragment, [1.0; 3]),
    (Kind::LaterChat, [0.8; 3]),
    (Kind::RealNewTopic, [24.0, 24.0, 1.4]),
    (Kind::RealFollowUp, [39.0, 39.0, 4.7]),
];

/// What one of the many model-written libraries counts, beside a suite.
const PRACTICE: f64 = 0.04;

// The costs within one message, beside 1 for selecting a skill where none is needed.
/// Leaving out a skill that is needed.
const MISS: f32 = 3.0;
/// Being most confident of a wrong skill, where another is needed.
const WRONG: f32 = 0.4;
/// Each further skill that is not needed.
const EXTRA: f32 = 0.125;
/// A wrong skill on a change of topic, which stays for the rest of a long conversation.
const STRAY: f32 = 2.0;
/// Selecting a skill that has neither [`SOME_WORDS`] nor [`SOME_SIMILARITY`].
const GUESS: f32 = 0.5;
const SOME_WORDS: f32 = 0.7;
const SOME_SIMILARITY: f32 = 0.2;

/// A suite's trials, each with what an error on it costs.
pub(crate) fn examples<'a>(suite: &Suite, trials: &'a [Trial]) -> Vec<Example<'a>> {
    let mut examples = Vec::new();
    for (shape, shape_weight) in SHAPES {
        for (kind, [everyday, technical, practice]) in KINDS {
            let group = Vec::from_iter(
                trials
                    .iter()
                    .filter(|it| (it.shape, it.kind) == (shape, kind)),
            );
            let kind_weight = match (suite.group, kind) {
                (Group::Technical, _) => technical,
                (Group::Practice, _) => practice * PRACTICE,
                // Many of these have no word that the dictionary knows.
                (Group::Abroad, Kind::Request) => everyday / 2.0,
                _ => everyday,
            };
            // Whoever writes samples expects more of routing, both to find and to stay quiet.
            let shape_weight = match (shape, kind) {
                (Shape::Sampled, Kind::Request) => shape_weight * 1.7,
                (Shape::Sampled, Kind::Near) => shape_weight * 2.0,
                (Shape::Sampled, Kind::Chat) => shape_weight * 1.5,
                _ => shape_weight,
            };
            // A handful of messages must not weigh as much as a thousand.
            let weight = shape_weight * kind_weight / (group.len() + 30) as f64;
            examples.extend(group.into_iter().map(|trial| example(trial, weight)));
        }
    }
    examples
}

fn example(trial: &Trial, weight: f64) -> Example<'_> {
    let candidates = trial.evidence.compared().iter();
    Example {
        evidence: &trial.evidence,
        labels: candidates.map(|it| label(trial, it)).collect(),
        false_alarms: match trial.kind {
            Kind::NewTopic | Kind::RealNewTopic => [STRAY; 2],
            _ if trial.kind.is_follow_up() => [1.0; 2],
            _ if trial.needs.is_empty() => [1.0, EXTRA],
            _ => [WRONG, EXTRA],
        },
        weight,
    }
}

fn label(trial: &Trial, candidate: &Candidate) -> Label {
    let is_guess = candidate.word_score < SOME_WORDS && candidate.similarity < SOME_SIMILARITY;
    match trial
        .needs
        .iter()
        .find(|need| need.contains(&candidate.skill))
    {
        _ if trial.held.contains(&candidate.skill) => Label::Harmless,
        // A lucky guess earns nothing, or the network would learn to guess.
        Some(_) if is_guess => Label::Needed(0.0),
        None if is_guess => Label::Guess(GUESS),
        Some(_) if trial.kind.is_follow_up() => Label::Harmless,
        Some(need) => {
            // Any one of a need's skills will do.
            let all = trial.evidence.compared().iter();
            Label::Needed(MISS / all.filter(|it| need.contains(&it.skill)).count() as f32)
        }
        None => Label::Unneeded,
    }
}
