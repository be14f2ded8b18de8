//! Says why a skill scored as it did.

use std::collections::HashSet;

use super::hit::{Hit, Likeness, SCORE_SCALE};
use super::query::Query;
use crate::compile::analysis::{Analyser, FIELDS};
use crate::text::lexicon::{Entry, TOPICAL};
use crate::text::request;
use crate::text::words::Word;
use crate::{Field, SkillId, View};

/// Something that a message and a skill have in common.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reason {
    /// The message's words, in lower case.
    pub words: String,
    /// How they are like the skill's.
    pub likeness: Likeness,
    /// Where the skill has them, from the weightiest field down.
    pub fields: Vec<Field>,
    /// What they add to the skill's score.
    pub score: f32,
}

impl View<'_> {
    /// Everything that makes up a skill's score for a message, strongest first.
    pub fn explain(self, text: &str, skill: SkillId) -> Vec<Reason> {
        let reading = Reading::new(self, text);
        let analysis = Analyser::default().analyse(&self.index.skill(skill).into(), "");
        let fields = |hit: &Hit| match analysis.terms.iter().position(|&key| key == hit.key) {
            Some(at) => FIELDS
                .into_iter()
                .filter(|&field| analysis.counts[at][field as usize] > 0)
                .collect(),
            None if hit.likeness == Likeness::Trigger => vec![Field::Description],
            None => vec![Field::Referral],
        };
        let reason = |(hit, score)| Reason {
            words: reading.words_of(hit),
            likeness: hit.likeness,
            fields: fields(hit),
            score,
        };
        reading
            .hits_in(self, skill)
            .into_iter()
            .map(reason)
            .collect()
    }

    /// The words of a message that count for a skill, strongest first, without those like "the".
    pub fn matched_words(self, text: &str, skill: SkillId) -> Vec<String> {
        let reading = Reading::new(self, text);
        let mut found = Vec::new();
        for (hit, _) in reading.hits_in(self, skill) {
            let words = reading.words_of(hit);
            if hit.likeness != Likeness::Pair
                && hit.specificity >= TOPICAL
                && !found.contains(&words)
            {
                found.push(words);
            }
        }
        found
    }

    /// The words of a message that routing reads but the skill lacks, without those like "the".
    pub fn unmatched_words(self, text: &str, skill: SkillId) -> Vec<String> {
        let reading = Reading::new(self, text);
        let hits = reading.hits_in(self, skill).into_iter().map(|(hit, _)| hit);
        let matched = hits.filter(|hit| hit.words.len() == 1);
        let mut seen: HashSet<_> = matched.map(|hit| reading.words_of(hit)).collect();
        let mut found = Vec::new();
        request::for_each_word(text, |word| {
            let spelling = spelling(word);
            if Entry::of(word).term.specificity() >= TOPICAL && seen.insert(spelling.clone()) {
                found.push(spelling);
            }
        });
        found
    }
}

fn spelling(word: Word<'_>) -> String {
    String::from_utf8_lossy(word.text).to_ascii_lowercase()
}

/// A query, with the spelling of its words, and whether each is only part of one.
struct Reading {
    query: Query,
    words: Vec<(String, bool)>,
}

impl Reading {
    fn new(view: View<'_>, text: &str) -> Self {
        let (mut query, mut words) = (Query::default(), Vec::new());
        query.read(view.index, text);
        request::for_each_word(text, |word| {
            words.push((spelling(word), word.is_part));
        });
        Self { query, words }
    }

    fn hits_in(&self, view: View<'_>, skill: SkillId) -> Vec<(&Hit, f32)> {
        let scored = self.query.hits.iter().map(|hit| {
            let score = hit.score(view.index.postings(), skill.position());
            (hit, score as f32 * SCORE_SCALE)
        });
        let mut hits: Vec<_> = scored
            .filter(|&(_, score)| score > 0.0 && view.contains(skill))
            .collect();
        hits.sort_by(|a, b| b.1.total_cmp(&a.1));
        hits
    }

    fn words_of(&self, hit: &Hit) -> String {
        let words = &self.words[hit.words.start.into()..hit.words.end.into()];
        let words: Vec<&str> = match (hit.likeness, words) {
            (Likeness::Pair, [first, .., last]) => vec![&first.0, &last.0],
            (Likeness::Trigger, _) => words
                .iter()
                .filter(|word| !word.1)
                .map(|word| &*word.0)
                .collect(),
            _ => words.iter().map(|word| &*word.0).collect(),
        };
        words.join(" ")
    }
}
