//! One request to the model: the samples for one skill, or for none, in one language.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use skills_middleware::{Skill, Snapshot};

use crate::output::short_line;

/// How many of the most similar skills the model sees, so that its samples do not fit those.
const NEIGHBOURS: usize = 4;
/// How many skills it sees when it writes messages that need none.
const OVERVIEW: usize = 40;
const DESCRIPTION_CHARS: usize = 300;
const INSTRUCTION_CHARS: usize = 1500;
pub(super) const MAX_MESSAGE_CHARS: usize = 200;

const TASK: &str = "You write realistic messages that people send to an AI assistant. Vary them: \
    questions, commands and complaints, most of them short, some with typos. Use everyday words, \
    synonyms and symptoms, and not only the words of the description. Each message must make sense \
    alone. Answer with JSON: {\"messages\": [\"...\"]}";

pub(super) struct SampleRequest {
    /// `None` for messages that need no skill.
    pub(super) skill: Option<String>,
    /// The skill's name, `@`, and a digest of what the samples are written for.
    pub(super) version: String,
    /// `None` for the library's own language.
    pub(super) language: Option<String>,
}

impl SampleRequest {
    /// Every request that the library can have.
    pub(super) fn all(skills: &Snapshot, languages: &BTreeSet<String>) -> VecDeque<Self> {
        let routed = || skills.iter().filter(|skill| !skill.hidden_from_model());
        let each = routed().map(|skill| {
            let texts = [
                skill.description(),
                skill.when_to_use(),
                skill.instructions(),
            ];
            (Some(skill.name()), digest(texts))
        });
        let none = (None, digest(routed().map(Skill::name)));
        let mut requests = VecDeque::new();
        for (skill, version) in each.chain([none]) {
            for language in [None]
                .into_iter()
                .chain(languages.iter().cloned().map(Some))
            {
                requests.push_back(Self {
                    skill: skill.map(str::to_owned),
                    version: format!("{}@{version}", skill.unwrap_or_default()),
                    language,
                });
            }
        }
        requests
    }

    pub(super) fn body(&self, skills: &Snapshot, model: &str, count: u8) -> Value {
        let mut prompt = match self.skill.as_ref().and_then(|name| skills.by_name(name)) {
            Some(skill) => about_skill(skills, skill, count),
            None => about_none(skills, count),
        };
        if let Some(code) = &self.language {
            prompt += &format!(" Write them all in the language with the code `{code}`.");
        }
        let message = json!({ "type": "string", "maxLength": MAX_MESSAGE_CHARS });
        let messages =
            json!({ "type": "array", "items": message, "minItems": count, "maxItems": count });
        let schema = json!({
            "type": "object",
            "properties": { "messages": messages },
            "required": ["messages"],
            "additionalProperties": false,
        });
        json!({
            "model": model,
            "messages": [{ "role": "system", "content": TASK }, { "role": "user", "content": prompt }],
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": "samples", "schema": schema },
            },
        })
    }
}

impl fmt::Display for SampleRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.skill.as_deref().unwrap_or("no skill"))?;
        (self.language.iter()).try_for_each(|code| write!(f, " ({code})"))
    }
}

/// Checks a value of `--languages`, which goes into a prompt and into the file.
pub(super) fn language(code: &str) -> Result<String> {
    let code = code.trim();
    let is_code = code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    ensure!(
        is_code && code.len() >= 2,
        "give a language's code, such as de or pt-BR"
    );
    Ok(code.to_lowercase())
}

fn about_skill(skills: &Snapshot, skill: Skill<'_>, count: u8) -> String {
    let similar = skills.route(skill.description());
    let others = similar.ranked().map(|it| it.skill);
    let others = others.filter(|other| other.name() != skill.name());
    format!(
        "The assistant has these other skills. No message may be for one of them.\n{}\n\
         The skill to write for:\n{}Its instructions begin: {}\n\n\
         Write {count} different messages from users who need the skill `{}`.",
        list(others.take(NEIGHBOURS)),
        list([skill].into_iter()),
        json!(short_line(skill.instructions(), INSTRUCTION_CHARS)),
        skill.name(),
    )
}

fn about_none(skills: &Snapshot, count: u8) -> String {
    let routed = Vec::from_iter(skills.iter().filter(|skill| !skill.hidden_from_model()));
    let step = routed.len().div_ceil(OVERVIEW).max(1);
    format!(
        "The assistant has these skills.\n{}\n\
         Write {count} different messages from its users that need none of these skills: small \
         talk, general questions, and requests on nearby subjects that no skill covers.",
        list(routed.into_iter().step_by(step)),
    )
}

fn list<'a>(skills: impl Iterator<Item = Skill<'a>>) -> String {
    let line = |skill: Skill<'_>| {
        let description = short_line(skill.description(), DESCRIPTION_CHARS);
        format!("- {}: {description}\n", skill.name())
    };
    skills.map(line).collect()
}

pub(super) fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let digest = Sha256::digest(Value::from_iter(texts).to_string());
    digest[..4]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
