//! Chooses the skills for a message.

mod decision;
mod mentions;
mod query;

use std::cell::RefCell;

use tinyvec::ArrayVec;

use crate::index::layout::{Section, number};
use crate::text::words;
use crate::{SkillId, View};
use decision::RANKED;
pub use decision::{Candidate, Decision, Routing};
use query::{Query, SCORE_SCALE};

thread_local! {
    /// Kept between routes, so that they do not allocate.
    static SCRATCH: RefCell<(Query, Vec<u32>)> = RefCell::default();
}

impl View<'_> {
    /// Chooses the skills for a message, by its `$name` mentions and by score.
    pub fn route(self, text: &str, settings: &Routing) -> Decision {
        let mut decision = Decision {
            near: settings.min_confidence * 0.6,
            ..Decision::default()
        };
        if settings.automatic {
            decision.ranked =
                SCRATCH.with_borrow_mut(|(query, scores)| self.rank(text, query, scores));
        }
        for id in mentions::find(self, text) {
            let mut mention = Candidate {
                id,
                score: 0.0,
                confidence: 1.0,
                mentioned: true,
            };
            if let Some(ranked) = decision.ranked.iter_mut().find(|ranked| ranked.id == id) {
                mention.score = ranked.score;
                *ranked = mention;
            }
            decision.selected.push(mention);
        }
        let room = settings.max_skills.saturating_sub(decision.selected.len());
        let routed = decision
            .ranked
            .iter()
            .filter(|c| !c.mentioned && c.confidence >= settings.min_confidence);
        decision.selected.extend(routed.take(room).copied());
        decision
    }

    /// The words of a message that count for a skill, strongest first.
    pub fn matched_words(self, text: &str, skill: SkillId) -> Vec<String> {
        let (mut query, mut found) = (Query::default(), Vec::<(u32, String)>::new());
        words::split(&text[..text.floor_char_boundary(2048)], |word| {
            let word = String::from_utf8_lossy(word.text).to_lowercase();
            query.read(self.index, &word);
            let strength = query.hits.first().map_or(0, |hit| {
                u32::from(hit.weight) * u32::from(hit.postings(self.index).impact(skill.position()))
            });
            if strength > 0 && found.iter().all(|(_, other)| *other != word) {
                found.push((strength, word));
            }
        });
        found.sort_by_key(|&(strength, _)| std::cmp::Reverse(strength));
        found.into_iter().map(|(_, word)| word).collect()
    }

    fn rank(
        self,
        text: &str,
        query: &mut Query,
        scores: &mut Vec<u32>,
    ) -> ArrayVec<[Candidate; RANKED]> {
        query.read(self.index, text);
        scores.clear();
        scores.resize(self.index.len(), 0);
        for hit in &query.hits {
            hit.postings(self.index).add_to(scores, hit.weight);
        }
        self.mask(scores);
        let mut ranked = ArrayVec::<[Candidate; RANKED]>::new();
        let mut floor = 0.0;
        for (id, &score) in (0..).zip(scores.iter()) {
            let score = score as f32 * SCORE_SCALE;
            if score > floor {
                ranked.truncate(RANKED - 1);
                let at = ranked.partition_point(|other| other.score >= score);
                ranked.insert(
                    at,
                    Candidate {
                        id: SkillId(id),
                        score,
                        ..Candidate::default()
                    },
                );
                floor = ranked.get(RANKED - 1).map_or(0.0, |last| last.score);
            }
        }
        if let Some(&best) = ranked.first() {
            let applies = self.applies(query, best);
            for candidate in &mut ranked[1..] {
                candidate.confidence = applies.min(candidate.score / best.score * (0.4 / 0.55));
            }
            ranked[0].confidence = applies;
        }
        ranked
    }

    /// The probability that any skill applies.
    fn applies(self, query: &Query, best: Candidate) -> f32 {
        let (mut words, mut pairs) = (0.0, 0.0);
        for hit in &query.hits {
            let score = f32::from(hit.postings(self.index).impact(best.id.position()))
                * (4.0 / 255.0)
                * hit.rarity
                * hit.specificity;
            if hit.is_pair {
                pairs += score
            } else {
                words += score * hit.specificity
            }
        }
        let length = number(self.index.section(Section::Statistics), 1) as f32;
        let features = [
            (1.43, best.score + 0.05),
            (-0.71, query.mass + 0.5),
            (1.9, words + 0.05),
            (0.59, pairs + 0.05),
            (-0.35, self.routable() as f32),
            (-0.5, length),
        ];
        let logit: f32 = features
            .iter()
            .map(|(weight, value)| weight * libm::logf(*value))
            .sum();
        1.0 / (1.0 + libm::expf(-logit - 4.26))
    }
}
