//! Computes the vectors of a skill.

use super::source::Source;
use crate::text::dictionary::Row;
use crate::text::lexicon::{Entry, Joiner, Lexicon};
use crate::text::vector::{self, Stored, Sum, Vector};
use crate::text::words::{self, Word};

/// What the name and description together count in the centroid, beside one trigger or sample.
const SUMMARY_WEIGHT: i32 = 2;
/// The vector of the instructions is that of their first bytes. A sum of more words says less.
const OPENING: usize = 600;

/// Gathers the English words that give a text its meaning.
#[derive(Default)]
pub(super) struct Encoder {
    /// Small, since each compile fills a new one.
    lexicon: Lexicon<2048>,
    joiner: Joiner,
    pub(super) rows: Vec<Row>,
}

impl Encoder {
    /// The centroid, then the others in the order that `SkillVectors` reads them. `examples` are
    /// those of the triggers and the samples.
    pub(super) fn skill(&mut self, source: &Source<'_>, examples: &[Stored]) -> Vec<Stored> {
        let skill = source.skill;
        let names = [&*skill.name, &skill.title];
        let claims = || source.sentences.iter().map(|sentence| sentence.claim);
        let tags = skill.tags.iter().map(String::as_str);
        let name = self.text(names);
        let summary = self.text(names.into_iter().chain(claims()).chain(tags));
        let opening = &skill.instructions[..skill.instructions.floor_char_boundary(OPENING)];
        let instructions = self.text([opening]);

        let mut centroid = Sum::default();
        centroid.add(&Vector::load(&summary), SUMMARY_WEIGHT);
        for vector in examples.iter().chain([&name]) {
            centroid.add(&Vector::load(vector), 1);
        }
        let fixed = [centroid.normalise().0.store(), name, instructions, summary];
        let claims = Vec::from_iter(
            claims()
                .filter(|it| !it.is_empty())
                .map(|it| self.text([it])),
        );
        [&fixed[..], &claims, examples].concat()
    }

    /// The direction of some texts together.
    pub(super) fn text<'a>(&mut self, parts: impl IntoIterator<Item = &'a str>) -> Stored {
        self.rows.clear();
        for part in parts {
            words::split(part, |word| _ = self.add(word));
        }
        self.direction()
    }

    /// Adds a word. Returns its entry, and the word that it forms with the one before it.
    #[inline]
    pub(super) fn add(&mut self, word: Word<'_>) -> (Entry, Option<Row>) {
        let entry = self.lexicon.entry(word);
        let joined = self.joiner.join(word, entry.term);
        entry.rows.iter().for_each(|&row| self.rows.push(row));
        self.rows.extend(joined);
        (entry, joined)
    }

    /// The direction of the words so far.
    pub(super) fn direction(&self) -> Stored {
        vector::embed(&self.rows).0.store()
    }
}
