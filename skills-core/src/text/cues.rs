//! Scores how much a message reads like a follow-up, or like general chat.

use super::dictionary::Row;

/// The stored number for a cue of 1.
const UNIT: f32 = 16.0;
/// Scores are clamped to this.
const MOST: f32 = 6.0;

/// The log-odds of each kind of message against a request for a skill, without the bias term.
#[derive(Clone, Copy)]
pub(crate) struct Cues {
    /// That it goes on with the topic before it: "yes, the second one".
    pub(crate) follow_up: f32,
    /// That it is what people ask any chatbot: "write a limerick".
    pub(crate) chat: f32,
}

impl Cues {
    pub(crate) fn of(words: &[Row]) -> Self {
        let scale = 1.0 / (UNIT * (words.len() as f32 + 1.0).sqrt());
        let mut sums = [0; 2];
        for [follow_up, chat] in words.iter().map(|word| word.cues().map(i32::from)) {
            sums = [sums[0] + follow_up, sums[1] + chat];
        }
        let [follow_up, chat] = sums.map(|sum| (sum as f32 * scale).clamp(-MOST, MOST));
        Self { follow_up, chat }
    }
}
