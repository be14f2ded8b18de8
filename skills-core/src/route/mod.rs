//! Chooses the skills for a message.
//!
//! | Step | Module |
//! |---|---|
//! | Read the message's words, and find its terms | `tokens`, then `query` |
//! | Pick up to ten candidates | `candidates`, from `by_words` and `by_meaning` |
//! | Measure how the first six fit | `measures`, with `overlap` |
//! | Compare each with its rivals | `features` |
//! | Rank them, and give each a confidence | `network`, with the numbers in `fitted` |
//! | Add the mentions, and apply the settings | `decision` |

mod by_meaning;
mod by_words;
mod candidates;
mod decision;
mod explain;
pub(crate) mod features;
#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "generated numbers")]
mod fitted;
mod hit;
mod measures;
mod mentions;
pub(crate) mod network;
mod overlap;
mod query;
mod scores;
mod settings;
mod tables;
mod terms;
mod tokens;
mod top_k;

use std::cell::RefCell;

use crate::simd::vectorised;
use crate::text::cues::Cues;
use crate::text::vector;
use crate::{SkillId, View};
pub use decision::{Candidate, Decision};
pub use explain::Reason;
use features::Evidence;
pub use hit::MatchKind;
use measures::Message;
use query::Query;
pub use settings::{History, InvalidRouting, Routing};

thread_local! {
    /// A query and some scores, kept between routes so that they do not allocate.
    static SCRATCH: RefCell<(Query, Vec<i32>)> = RefCell::default();
}

impl View<'_> {
    /// Chooses the skills for a message that stands alone or opens a conversation.
    pub fn route(self, text: &str, settings: &Routing) -> Decision {
        self.route_after(text, History::default(), settings)
    }

    /// Chooses the skills for the next message of a conversation. A follow-up such as "and for
    /// three nights?" adds no skill to those that it holds, while a change of topic does.
    pub fn route_after(self, text: &str, history: History<'_>, settings: &Routing) -> Decision {
        let evidence = match settings.mentions_only {
            true => Evidence::default(),
            false => self.evidence(text, history),
        };
        let mut ranked = fitted::NETWORK.rank(evidence);
        // A hidden skill competes like any other, so that its messages do not go to the next best.
        ranked.retain(|it| !self.skill(it.skill).hidden_from_model());
        Decision::new(ranked, &mentions::find(self, text), settings)
    }

    /// The skills that a conversation holds after these messages, if it keeps all that they select.
    pub fn held_after(self, messages: &[&str], settings: &Routing) -> Vec<SkillId> {
        let mut held = Vec::new();
        for (at, text) in messages.iter().enumerate() {
            let history = History {
                earlier: &messages[..at],
                held: &held,
            };
            for candidate in self.route_after(text, history, settings).selected() {
                if !held.contains(&candidate.skill) {
                    held.push(candidate.skill);
                }
            }
        }
        held
    }

    /// The candidates for a message with their features, to which the network is fitted.
    #[doc(hidden)]
    pub fn evidence(self, text: &str, history: History<'_>) -> Evidence {
        let mut evidence = Evidence::default();
        SCRATCH.with_borrow_mut(|(query, scores)| {
            let is_opening = history.earlier.is_empty() && history.held.is_empty();
            let earlier = (!is_opening).then(|| query.embed(history.recent()));
            query.read(self, text);
            let cues = Cues::of(&query.rows);
            let (vector, strength) = vector::embed(&query.rows);
            let message = Message {
                view: self,
                text,
                query,
                vector,
                strength,
                cues,
                history,
                earlier,
            };
            vectorised(
                #[inline(always)]
                || {
                    evidence.candidates = candidates::find(self, query, &vector, scores);
                    let skills = message.measure_skills(&evidence.candidates);
                    evidence.add_features(&message.measure(), &skills);
                },
            );
        });
        evidence
    }
}
