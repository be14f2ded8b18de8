//! Reads what the model did between two user turns. Providers' names for these things do not clash,
//! so one reader serves them all.

use std::borrow::Cow;

use serde_json::Value;

use super::json::Json;
use crate::conversation::{Effects, Reply, is_reader};

/// Hosts' own tools that put a skill's instructions in the conversation.
const HOST_SKILL_TOOLS: [&str; 4] = ["Skill", "skill", "activate_skill", "use_skill"];

/// The fields that lead from a message to the outcome of a tool call.
const RESULT_FIELDS: [&str; 8] = [
    "content",
    "parts",
    "text",
    "output",
    "functionResponse",
    "response",
    "toolResult",
    "status",
];

/// Collects the model's messages into one [`Reply`].
#[derive(Default)]
pub(super) struct Replies {
    reply: Option<Reply>,
    /// Whether the reply so far could be text that the client wrote for the model to continue.
    may_be_prefill: bool,
    /// How many of the reply's loaded skills have results that have been read.
    confirmed_skills: usize,
    /// Whether another's message has come since the model's last.
    has_results: bool,
}

/// What one of the model's messages holds.
#[derive(Default)]
struct Message<'a> {
    signature: Option<&'a [u8]>,
    id: Option<&'a [u8]>,
    text: Option<&'a [u8]>,
    has_tool_call: bool,
    effects: Effects,
}

impl Replies {
    pub(super) fn read(&mut self, json: &impl Json) {
        let mut message = Message::default();
        message.scan(json);
        let is_plain =
            message.signature.is_none() && message.id.is_none() && !message.has_tool_call;
        self.may_be_prefill = self.reply.is_none() && is_plain;
        let reply = self.reply.get_or_insert_with(|| match message.signature {
            Some(signature) => Reply::signed(signature),
            None => Reply::new(message.id.or(message.text).unwrap_or_default()),
        });
        // Responses has an item for each call, and their results come after the last.
        if !(message.has_tool_call && reply.ends_with_tool_call && !self.has_results) {
            self.confirmed_skills = reply.effects.loaded_skills.len();
        }
        self.has_results = false;
        reply.ends_with_tool_call = message.has_tool_call;
        reply.effects.append(message.effects);
    }

    /// If it has a tool's error, the skills of the latest calls do not count as loaded.
    pub(super) fn note_other_message(&mut self, message: &impl Json) {
        (self.may_be_prefill, self.has_results) = (false, true);
        if let Some(reply) = &mut self.reply
            && reply.effects.loaded_skills.len() > self.confirmed_skills
            && has_error(
                message,
                &reply.effects.loaded_skills[self.confirmed_skills..],
            )
        {
            reply.effects.loaded_skills.truncate(self.confirmed_skills);
        }
    }

    /// The reply since the last call.
    pub(super) fn take(&mut self) -> Option<Reply> {
        self.reply.take().filter(|_| !self.may_be_prefill)
    }
}

impl<'a> Message<'a> {
    fn scan<J: Json>(&mut self, item: &'a J) {
        for (key, value) in item.fields() {
            let text = value.raw().filter(|text| !text.is_empty());
            match key {
                "signature" | "thoughtSignature" | "thought_signature" | "encrypted_content"
                | "redactedContent" => {
                    self.sign(text);
                }
                "data" if item.has("type", "redacted_thinking") => self.sign(text),
                "type" if is_compaction(item) => self.effects.append(Effects {
                    is_compacted: true,
                    ..Effects::default()
                }),
                "id" | "call_id" | "toolUseId" => self.id = self.id.or(text),
                "content" | "text" | "message" if value.is_string() => {
                    self.text = self.text.or(text)
                }
                "name" => self.read_call(item, value),
                "content" | "parts" | "tool_calls" | "function" | "functionCall"
                | "thinking_blocks" | "reasoning_details" | "extra_content" | "google"
                | "toolUse" | "reasoningContent" | "reasoningText" => {
                    value.items().iter().for_each(|inner| self.scan(inner));
                }
                _ => {}
            }
        }
    }

    fn sign(&mut self, signature: Option<&'a [u8]>) {
        self.signature = self.signature.or(signature);
        self.effects.is_signed |= signature.is_some();
    }

    fn read_call<J: Json>(&mut self, call: &J, name: &J) {
        let arguments = ["arguments", "input", "args", "parameters"]
            .iter()
            .find_map(|it| call.field(it));
        let (Some(name), Some(arguments)) = (name.text(), arguments) else {
            return;
        };
        self.has_tool_call = true;
        if is_reader(&name) || HOST_SKILL_TOOLS.contains(&&*name) {
            let skill = match arguments.text() {
                Some(json) => json.parse::<Value>().ok().and_then(|it| skill_read(&it)),
                None => skill_read(arguments),
            };
            self.effects.loaded_skills.extend(skill);
        }
    }
}

/// Whether a tool's result is marked as an error, or starts like one. `skills` are the names
/// that the model asked for.
fn has_error<J: Json>(item: &J, skills: &[String]) -> bool {
    const START_BYTES: usize = 24;
    if let Some(text) = item.raw() {
        // Instructions may open with a heading such as "# Error handling".
        let mut before_heading = text[..text.len().min(START_BYTES)].split(|&byte| byte == b'#');
        let start = before_heading.next().unwrap_or_default();
        // A success may repeat a name such as `error-handling`.
        let is_name = |word: &[u8]| {
            word.contains(&b'-') && skills.iter().any(|it| it.as_bytes().starts_with(word))
        };
        let mut words = start.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-');
        return words.any(|word| {
            !is_name(word) && word.windows(5).any(|it| it.eq_ignore_ascii_case(b"error"))
        });
    }
    let mut inner = item.fields().filter(|(key, _)| RESULT_FIELDS.contains(key));
    item.is_true("is_error")
        || item.field("error").is_some()
        || inner.any(|(_, value)| value.items().iter().any(|it| has_error(it, skills)))
}

/// The skill whose instructions a call with these arguments reads. Its other files do not count.
fn skill_read(arguments: &impl Json) -> Option<String> {
    let argument = |key| arguments.field(key).and_then(Json::text);
    let is_own_file = |path: Cow<'_, str>| matches!(&*path, "" | "SKILL.md" | "./SKILL.md");
    let reads_instructions = argument("path").is_none_or(is_own_file)
        && argument("section").is_none_or(|section| section == "instructions");
    let name = argument("skill").or_else(|| argument("name"))?;
    reads_instructions.then(|| name.into_owned())
}

/// Whether this is a provider's summary of all that comes before it. One that failed has no content.
pub(super) fn is_compaction(item: &impl Json) -> bool {
    item.has("type", "compaction")
        && (item.field("content").is_some() || item.field("encrypted_content").is_some())
}
