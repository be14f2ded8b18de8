//! Chooses the skills for a message: query, ranking, evidence, decision.

mod decision;
pub(crate) mod evidence;
mod explain;
#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "generated numbers")]
mod fitted;
mod hit;
mod leaders;
mod mentions;
pub(crate) mod network;
mod query;
mod ranking;
mod scores;
mod support;
mod terms;

use std::cell::RefCell;

use crate::View;
pub use decision::{Candidate, Decision, Routing};
use evidence::Evidence;
pub use explain::Reason;
pub use hit::Likeness;
use query::Query;
use ranking::Ranked;

thread_local! {
    /// A query and some scores, kept between routes so that they do not allocate.
    static SCRATCH: RefCell<(Query, Vec<i32>)> = RefCell::default();
}

impl View<'_> {
    /// Chooses the skills for a message, by its `$name` mentions and by score.
    pub fn route(self, text: &str, settings: &Routing) -> Decision {
        let mut ranked = Ranked::new();
        if !settings.mentions_only {
            let evidence;
            (ranked, evidence) = self.weigh(text);
            evidence.judge(&mut ranked, &fitted::APPLIES, &fitted::WANTED);
        }
        Decision::new(&ranked, &mentions::find(self, text), settings)
    }

    /// The ranking for a message and its features, from which confidences are fitted.
    #[doc(hidden)]
    pub fn weigh(self, text: &str) -> (Ranked, Evidence) {
        SCRATCH.with_borrow_mut(|(query, scores)| {
            query.read(self.index, text);
            let ranked = ranking::rank(self, &query.hits, scores);
            (ranked, Evidence::gather(self, query, &ranked))
        })
    }
}
