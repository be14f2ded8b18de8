//! Turns measures into the inputs of the network: scaled, and set against those of the rivals.

use libm::logf as log;

use super::decision::{Candidate, RANKED};
use super::measures::{MessageMeasures, SkillMeasures};
use super::overlap::max;

/// How many features are the same for all the candidates of a message.
pub const MESSAGE_FEATURES: usize = 13;
/// How many features each candidate has of its own.
pub const SKILL_FEATURES: usize = 38;

/// The candidates for a message, not yet in order, with their features.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// At most ten.
    pub candidates: Vec<Candidate>,
    /// The features of the message and the library.
    pub message: [f32; MESSAGE_FEATURES],
    /// The features of each candidate that is compared in full.
    pub skills: Vec<[f32; SKILL_FEATURES]>,
    /// The bytes of each candidate's instructions.
    pub(super) sizes: [u32; RANKED],
    /// Whether each shares only a few everyday words with the message, or none.
    pub(super) is_weak_match: [bool; RANKED],
    /// The cosine with the nearest sample that needs no skill, or 0.
    pub(super) counterexample: f32,
}

/// The two greatest values of a measure among the candidates.
#[derive(Clone, Copy)]
struct Top {
    best: f32,
    second: f32,
}

/// What each candidate is compared with.
struct Rivals {
    score: Top,
    centroid: Top,
    example: Top,
    best_span: f32,
    mean_centroid: f32,
    held_score: f32,
    most_taught: f32,
    least_taught: f32,
}

impl Evidence {
    /// The first candidates, which have features.
    pub fn compared(&self) -> &[Candidate] {
        &self.candidates[..self.skills.len()]
    }

    #[inline(always)]
    pub(super) fn add_features(&mut self, message: &MessageMeasures, skills: &[SkillMeasures]) {
        let rivals = Rivals::new(skills);
        self.message = message_features(message, &rivals);
        self.counterexample = message.counterexample.unwrap_or(0.0);
        self.skills.reserve(skills.len());
        for (at, skill) in skills.iter().enumerate() {
            self.skills.push(skill_features(skill, message, &rivals));
            let candidate = &mut self.candidates[at];
            candidate.word_score = skill.overlap.score;
            candidate.similarity = max(skill.cosines.centroid, skill.cosines.nearest_example);
            self.sizes[at] = skill.size;
            self.is_weak_match[at] = skill.overlap.is_weak_match();
        }
    }
}

/// The small constants in these features keep logarithms and quotients finite.
fn message_features(message: &MessageMeasures, rivals: &Rivals) -> [f32; MESSAGE_FEATURES] {
    let mass = message.mass;
    [
        log(message.skills as f32 + 0.1),
        log(message.instruction_words as f32 + 10.0),
        log(mass.all + 0.3),
        log(message.words as f32 + 1.0),
        log(message.strength + 0.1),
        log(mass.unmatched + 0.2),
        mass.share(mass.unmatched),
        mass.share(mass.foreign),
        mass.share(mass.without_vector),
        rivals.score.best.sqrt(),
        rivals.centroid.best,
        message.cues.follow_up,
        message.cues.chat,
    ]
}

#[inline(always)]
fn skill_features(
    skill: &SkillMeasures,
    message: &MessageMeasures,
    rivals: &Rivals,
) -> [f32; SKILL_FEATURES] {
    let SkillMeasures {
        overlap, cosines, ..
    } = skill;
    let of_best_score = |score: f32| score / (rivals.score.best + 0.2);
    let counterexample = message.counterexample.map(|it| it - rivals.example.best);
    // A skill that the conversation holds is judged on the message alone.
    let conversation = message.conversation.filter(|_| !skill.is_held);
    let held = conversation.and_then(|it| it.held);
    [
        // How much text the skill has to be found by.
        root(skill.description_words as f32).sqrt(),
        root(skill.examples as f32).min(6.0),
        root(skill.sample_words as f32).min(20.0) / 20.0,
        // Samples raise a skill's scores, also for the messages of a rival that has none.
        rivals.most_taught - taught(skill),
        taught(skill) - rivals.least_taught,
        // Words.
        root(overlap.score),
        of_best_score(overlap.score),
        of_best_score(rivals.score.lead(overlap.score)),
        overlap.strongest_word,
        root(overlap.pairs),
        root(overlap.prefixes),
        root(overlap.summary_mass),
        root(message.mass.all - overlap.mass),
        message.mass.share(overlap.mass),
        message.mass.share(overlap.summary_mass),
        (overlap.name_words / skill.name_words.max(1) as f32).min(1.0),
        root(overlap.best_span),
        overlap.best_span / (rivals.best_span + 0.5),
        f32::from(skill.is_triggered),
        // Meaning.
        cosines.centroid,
        rivals.centroid.lead(cosines.centroid),
        cosines.centroid - rivals.mean_centroid,
        cosines.nearest_example,
        rivals.example.lead(cosines.nearest_example),
        cosines.centroid * root(message.strength),
        cosines.name,
        cosines.instructions,
        cosines.beyond_first,
        counterexample.map_or(0.0, |lead| max(lead + 0.3, 0.0)),
        // The conversation.
        f32::from(conversation.is_some()),
        conversation.map_or(0.0, |it| it.continuity),
        conversation.map_or(0.0, |_| cosines.earlier),
        f32::from(conversation.is_some_and(|it| it.is_continuation)),
        f32::from(held.is_some()),
        held.map_or(0.0, |_| message.cues.follow_up),
        held.unwrap_or(0.0),
        held.map_or(0.0, |held| held - cosines.centroid),
        held.map_or(0.0, |_| of_best_score(rivals.held_score)),
    ]
}

/// From 0 for a skill without samples to 1 for one with a hundred words of them.
fn taught(skill: &SkillMeasures) -> f32 {
    root(skill.sample_words.min(100) as f32) / 10.0
}

fn root(value: f32) -> f32 {
    max(value, 0.0).sqrt()
}

impl Rivals {
    fn new(skills: &[SkillMeasures]) -> Self {
        let centroids = || skills.iter().map(|it| it.cosines.centroid);
        let held = skills.iter().filter(|it| it.is_held);
        Self {
            score: Top::of(skills.iter().map(|it| it.overlap.score)),
            centroid: Top::of(centroids()),
            example: Top::of(skills.iter().map(|it| it.cosines.nearest_example)),
            best_span: skills.iter().map(|it| it.overlap.best_span).fold(0.0, max),
            mean_centroid: centroids().sum::<f32>() / skills.len().max(4) as f32,
            held_score: held.map(|it| it.overlap.score).fold(0.0, max),
            most_taught: skills.iter().map(taught).fold(0.0, max),
            least_taught: skills.iter().map(taught).fold(1.0, f32::min),
        }
    }
}

impl Top {
    fn of(values: impl Iterator<Item = f32>) -> Self {
        let (mut best, mut second) = (0.0, 0.0);
        for value in values {
            (best, second) = (max(best, value), max(second, value.min(best)));
        }
        Self { best, second }
    }

    /// How far one of the values is ahead of the best of the others; negative if it is behind.
    fn lead(self, value: f32) -> f32 {
        value
            - if value == self.best {
                self.second
            } else {
                self.best
            }
    }
}
