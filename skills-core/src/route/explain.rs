//! Says why a skill scored as it did.

use std::collections::HashSet;

use super::hit::{Hit, MatchKind, SCORE_SCALE};
use super::query::Query;
use crate::compile::analysis::{Analyser, Analysis, FIELDS};
use crate::compile::source::Source;
use crate::index::postings::{IN_SAMPLES, PLACE};
use crate::text::request;
use crate::text::term::TOPICAL;
use crate::text::vector;
use crate::{Definition, Field, Skill};

/// A word is named for its meaning from this cosine with one of the skill's vectors.
const RELATED: f32 = 0.25;

/// Something that a message and a skill have in common.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reason {
    /// The message's words, in lower case.
    pub words: String,
    /// How they match.
    pub kind: MatchKind,
    /// Where the skill has them, from the weightiest field down. Empty for a match of meaning.
    pub fields: Vec<Field>,
    /// What they add to the skill's word score; for a match of meaning, their cosine with it.
    pub score: f32,
}

impl Skill<'_> {
    /// The terms that make up this skill's word score for a message, strongest first. Then the
    /// message's other words that are near it in meaning, nearest first.
    pub fn explain(self, text: &str) -> Vec<Reason> {
        let reading = Reading::new(self, text);
        let (definition, index) = (Definition::from(self), self.index);
        let source = Source::new(&definition, |name| index.position(name).is_some());
        let analysis = Analyser::default().analyse(&source);
        let by_words = reading.hits().into_iter().map(|(hit, impact)| Reason {
            words: reading.words_of(hit),
            kind: hit.kind,
            fields: fields(&analysis, hit, impact),
            score: score(hit, impact),
        });
        let by_meaning = reading.related().into_iter().map(|(words, score)| Reason {
            words,
            kind: MatchKind::Meaning,
            fields: Vec::new(),
            score,
        });
        by_words.chain(by_meaning).collect()
    }

    /// The words of a message that count for this skill, in the order of [`Skill::explain`],
    /// without those like "the".
    pub fn matched_words(self, text: &str) -> Vec<String> {
        let reading = Reading::new(self, text);
        let hits = reading.hits().into_iter().map(|(hit, _)| hit);
        let topical = hits.filter(|hit| hit.kind != MatchKind::Pair && hit.specificity >= TOPICAL);
        let related = reading.related().into_iter().map(|(word, _)| word);
        let mut seen = HashSet::new();
        let words = topical.map(|hit| reading.words_of(hit)).chain(related);
        words.filter(|words| seen.insert(words.clone())).collect()
    }

    /// The words of a message that routing reads but this skill lacks, without those like "the".
    pub fn unmatched_words(self, text: &str) -> Vec<String> {
        let reading = Reading::new(self, text);
        let unmatched = reading.unmatched().into_iter();
        unmatched.map(|at| reading.words[at].clone()).collect()
    }
}

fn score(hit: &Hit, impact: u8) -> f32 {
    f32::from(impact) * f32::from(hit.weight) * SCORE_SCALE
}

/// The index keeps no text of samples or referrals, so the analysis lacks their terms.
fn fields(analysis: &Analysis, hit: &Hit, impact: u8) -> Vec<Field> {
    if hit.kind == MatchKind::Trigger {
        return vec![Field::Description];
    }
    let counts = analysis.counts(hit.key);
    let mut fields = Vec::from_iter((impact & PLACE == IN_SAMPLES).then_some(Field::Samples));
    fields.extend(
        FIELDS
            .into_iter()
            .filter(|&field| counts[field as usize] > 0),
    );
    if fields.is_empty() {
        fields.push(Field::Referral);
    }
    fields
}

/// A query for one skill, with the spelling of each of its tokens.
struct Reading<'a> {
    skill: Skill<'a>,
    query: Query,
    words: Vec<String>,
}

impl<'a> Reading<'a> {
    fn new(skill: Skill<'a>, text: &str) -> Self {
        let (mut query, mut words) = (Query::default(), Vec::new());
        query.read(skill.index.view(None), text);
        request::for_each_word(text, |word| {
            words.push(String::from_utf8_lossy(word.text).to_ascii_lowercase());
        });
        Self {
            skill,
            query,
            words,
        }
    }

    /// The hits that the skill has, each with its impact, strongest first.
    fn hits(&self) -> Vec<(&Hit, u8)> {
        let (postings, position) = (self.skill.index.postings(), self.skill.id().position());
        let impact = |hit: &Hit| {
            hit.values.base.as_ref().map_or(0, |value| {
                postings.get(value).impacts(&[position as u32])[0] as u8
            })
        };
        let mut hits = Vec::from_iter(self.query.hits.iter().map(|hit| (hit, impact(hit))));
        hits.retain(|&(hit, impact)| score(hit, impact) > 0.0);
        hits.sort_by(|a, b| score(b.0, b.1).total_cmp(&score(a.0, a.1)));
        hits
    }

    /// The first position of each word that names a topic and that the skill lacks.
    fn unmatched(&self) -> Vec<usize> {
        let hits = self.hits().into_iter().map(|(hit, _)| hit);
        let matched = hits
            .filter(|hit| hit.kind != MatchKind::Pair)
            .flat_map(|it| it.words.clone());
        let key = |at: usize| self.query.tokens[at].entry.term.key();
        let mut seen: HashSet<_> = matched.map(|at| key(at.into())).collect();
        let is_topical = |at: &usize| self.query.tokens[*at].entry.term.specificity() >= TOPICAL;
        let topical = (0..self.words.len()).filter(is_topical);
        topical.filter(|&at| seen.insert(key(at))).collect()
    }

    /// Those of the unmatched words that are near the skill in meaning, with their cosines.
    fn related(&self) -> Vec<(String, f32)> {
        let vectors = self.skill.vectors();
        let with_cosine = |at: usize| {
            let (word, _) = vector::embed(&self.query.tokens[at].entry.rows);
            let cosine = word
                .cosine(self.skill.centroid())
                .max(word.nearest(vectors.examples));
            (self.words[at].clone(), cosine)
        };
        let mut related = Vec::from_iter(self.unmatched().into_iter().map(with_cosine));
        related.retain(|&(_, cosine)| cosine >= RELATED);
        related.sort_by(|a, b| b.1.total_cmp(&a.1));
        related
    }

    fn words_of(&self, hit: &Hit) -> String {
        let (first, last) = (usize::from(hit.words.start), usize::from(hit.words.end) - 1);
        let is_shown = |&at: &usize| match hit.kind {
            MatchKind::Pair => at == first || at == last,
            MatchKind::Trigger => !self.query.tokens[at].is_part,
            _ => true,
        };
        let shown = (first..=last).filter(is_shown).map(|at| &*self.words[at]);
        Vec::from_iter(shown).join(" ")
    }
}
