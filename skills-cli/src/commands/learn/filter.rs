//! Reads the model's answer, and keeps the messages that would teach something.

use std::collections::HashSet;

use serde_json::Value;
use skills_build::Case;
use skills_middleware::Snapshot;

use super::file::Samples;
use super::request::{MAX_MESSAGE_CHARS, SampleRequest};

/// A message that should need no skill is taken to be mislabelled from this confidence in one.
const CLEARLY_A_SKILL: f32 = 0.8;

pub(super) struct SampleFilter<'a> {
    skills: &'a Snapshot,
    /// The words of every sample, case and description so far. A case must not become a sample.
    seen: HashSet<String>,
}

impl<'a> SampleFilter<'a> {
    pub(super) fn new(skills: &'a Snapshot, samples: &Samples, cases: &[Case]) -> Self {
        let texts = (samples.queries())
            .chain(cases.iter().map(|case| case.query.as_str()))
            .chain(skills.iter().flat_map(|it| [it.name(), it.description()]));
        let seen = texts.map(words).collect();
        Self { skills, seen }
    }

    /// At most `count` messages, or why there are none.
    pub(super) fn useful(
        &mut self,
        request: &SampleRequest,
        answer: &Value,
        count: u8,
    ) -> Result<Vec<String>, String> {
        let text = answer["choices"][0]["message"]["content"].as_str();
        let text = text
            .filter(|it| !it.trim().is_empty())
            .ok_or("the answer is empty")?;
        let messages = messages(text).ok_or("the answer is not a JSON list of messages")?;
        let trimmed = messages.iter().map(|message| message.trim());
        let useful =
            trimmed.filter(|it| self.is_usable(request, it) && self.seen.insert(words(it)));
        let useful = Vec::from_iter(useful.take(count.into()).map(str::to_owned));
        if useful.is_empty() {
            return Err("the answer has no new and usable message".into());
        }
        Ok(useful)
    }

    fn is_usable(&self, request: &SampleRequest, message: &str) -> bool {
        // A message at the length limit was cut off, and one with a bracket has a placeholder.
        let is_message = message.contains(char::is_alphabetic)
            && message.chars().count() < MAX_MESSAGE_CHARS
            && !message.contains(['[', '{']);
        let selection = self.skills.route(message);
        is_message
            && !selection.iter().any(|found| {
                found.mentioned || (request.skill.is_none() && found.confidence >= CLEARLY_A_SKILL)
            })
    }
}

/// A server that ignores the schema may give a bare list, or put a code fence around the JSON.
fn messages(text: &str) -> Option<Vec<String>> {
    let text = text.rsplit("</think>").next()?;
    serde_json::from_str(text.get(text.find('[')?..=text.rfind(']')?)?).ok()
}

/// The text in lower case and without punctuation, for finding repeats.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty()))
        .join(" ")
        .to_lowercase()
}
