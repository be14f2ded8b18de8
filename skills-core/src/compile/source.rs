//! Gathers the text that describes each skill, from its own file and from elsewhere.

use super::referrals;
use crate::definition::split_plugin;
use crate::text::sentences::{self, Sentence};
use crate::{Definition, Sample, hash};

/// All that the analysis of one skill reads.
pub(crate) struct Source<'a> {
    pub(super) skill: &'a Definition,
    /// Those of the description and of `when_to_use`.
    pub(super) sentences: Vec<Sentence<'a>>,
    /// The topics that other skills send to this one.
    pub(super) referrals: Vec<&'a str>,
    pub(super) samples: Vec<&'a str>,
}

impl<'a> Source<'a> {
    /// A skill with nothing from elsewhere. `is_skill` knows the names of its library.
    pub(crate) fn new(skill: &'a Definition, is_skill: impl Fn(&str) -> bool) -> Self {
        let texts = [&skill.description, &skill.when_to_use].into_iter();
        Self {
            skill,
            sentences: Vec::from_iter(texts.flat_map(|text| sentences::split(text, &is_skill))),
            referrals: Vec::new(),
            samples: Vec::new(),
        }
    }

    /// One for each of the skills, which are sorted by name.
    pub(super) fn of_library(skills: &[&'a Definition], samples: &[&'a Sample]) -> Vec<Self> {
        let position = |name: &str| {
            skills
                .binary_search_by(|it| it.name.as_str().cmp(name))
                .ok()
        };
        let is_skill = |name: &str| position(name).is_some();
        let mut sources = Vec::from_iter(skills.iter().map(|skill| Self::new(skill, is_skill)));
        for (from, skill) in skills.iter().enumerate() {
            for (topic, to) in referrals::find(&sources[from].sentences, position) {
                if to != from && referrals::may_refer(skill, skills[to]) {
                    sources[to].referrals.push(topic);
                }
            }
        }
        let in_plugin = |name: &str| {
            let (plugin, name) = split_plugin(name)?;
            position(name).filter(|&at| skills[at].plugin == plugin)
        };
        let find = |name: &String| position(name).or_else(|| in_plugin(name));
        for sample in samples {
            for at in sample.skills.iter().filter_map(find) {
                sources[at].samples.push(&sample.text);
            }
        }
        sources
    }

    /// A hash of all of it.
    pub(super) fn key(&self) -> u64 {
        fn add<T: AsRef<str>>(state: u64, texts: &[T]) -> u64 {
            let add = |state, text: &T| hash::content(state, text.as_ref().as_bytes());
            texts
                .iter()
                .fold(hash::pair(state, texts.len() as u64), add)
        }
        let skill = self.skill;
        let own: [&str; 4] = [
            &skill.name,
            &skill.title,
            &skill.folder,
            &*skill.instructions,
        ];
        let claims = Vec::from_iter(self.sentences.iter().map(|sentence| sentence.claim));
        let state = add(0, &own);
        let state = add(add(state, &skill.tags), &skill.triggers);
        add(add(add(state, &claims), &self.referrals), &self.samples)
    }
}
