//! Says whether a skill shares enough with a message to be selected at all.
//!
//! The fitted functions weigh evidence as the suites do. This holds in any library: words such as
//! "my" and "get" select nothing, and nor does one word that fits several skills alike.

use super::evidence::CONTENDERS;
use super::hit::{Hit, Likeness};
use crate::index::postings::{IN_DESCRIPTION, PLACE};
use crate::text::lexicon::{EVERYDAY, TOPICAL};

/// The points of a sign that is enough alone, of one that takes two, and of one that takes three.
const STRONG: u32 = 6;
const WEAK: u32 = STRONG / 2;
const FAINT: u32 = STRONG / 3;
/// A word that this many of the leading skills have does not tell them apart.
const SEVERAL: usize = 3;

/// Points for each of the leading skills.
#[derive(Default)]
pub(super) struct Support([u32; CONTENDERS]);

impl Support {
    #[inline]
    pub(super) fn add(&mut self, hit: &Hit, impacts: [u8; CONTENDERS]) {
        // Nowhere, elsewhere, in the description or in the name.
        let places = impacts.map(|impact| u8::from(impact != 0) + (impact & PLACE));
        let [name, description, elsewhere] = match (hit.likeness, hit.specificity >= TOPICAL) {
            (Likeness::Pair, true) => [STRONG; 3],
            (Likeness::Pair, false) => [FAINT; 3],
            (_, true) => word_points(hit, places),
            (_, false) => return,
        };
        let worth = [0, elsewhere, description, name];
        for (points, place) in self.0.iter_mut().zip(places) {
            *points += worth[usize::from(place) % worth.len()];
        }
    }

    /// For each skill, whether it has enough.
    pub(super) fn verdicts(&self) -> [bool; CONTENDERS] {
        self.0.map(|points| points >= STRONG)
    }
}

/// What a word with a topic is worth in a name, in a description, and elsewhere.
#[inline]
fn word_points(hit: &Hit, places: [u8; CONTENDERS]) -> [u32; 3] {
    let few_have = |least: u8| places.iter().filter(|&&place| place >= least).count() < SEVERAL;
    let is_rare = hit.specificity >= EVERYDAY;
    [true, few_have(1 + IN_DESCRIPTION), is_rare & few_have(1)]
        .map(|is_telling| if is_telling { STRONG } else { WEAK })
}
