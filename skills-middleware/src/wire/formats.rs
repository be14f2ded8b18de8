//! Where each provider keeps the user's text and the tools on offer.
//!
//! Only strings that are already there get edited. No part is added or moved, so tool results stay
//! first, no text block becomes empty, and a turn reads the same whether the client sends it as a
//! string or, to carry a cache mark, as a list of parts.

use super::Json;

struct Format {
    /// The request's field that holds the conversation. It tells the formats apart.
    messages: &'static str,
    /// A message's field that holds a string or a list of parts.
    content: &'static str,
    /// The `type` of a text part, if parts have types.
    text_type: Option<&'static str>,
    /// Whether a message without a role is the user's.
    role_is_optional: bool,
}

const FORMATS: [Format; 3] = [
    // OpenAI Chat Completions, Anthropic Messages and Ollama chat differ only in what we leave alone.
    Format {
        messages: "messages",
        content: "content",
        text_type: Some("text"),
        role_is_optional: false,
    },
    // OpenAI Responses.
    Format {
        messages: "input",
        content: "content",
        text_type: Some("input_text"),
        role_is_optional: false,
    },
    // Gemini.
    Format {
        messages: "contents",
        content: "parts",
        text_type: None,
        role_is_optional: true,
    },
];

/// Gemini's token count may wrap the request in this field.
const WRAPPER: &str = "generateContentRequest";

/// Responses keeps the earlier turns itself when a request has this field.
const PREVIOUS: &str = "previous_response_id";

/// The fields that lead from a request to its tools, through any groups and wrappers.
const TOOL_FIELDS: [&str; 6] = [
    "tools",                 // every provider; also within a Responses namespace
    "function",              // Chat Completions, Ollama
    "functions",             // Chat Completions, deprecated
    "functionDeclarations",  // Gemini
    "function_declarations", // Gemini, by its protobuf name
    WRAPPER,
];

/// Anthropic's parts that bring text into a user's message without being the message.
const ATTACHMENTS: [&str; 2] = ["document", "search_result"];

/// The fields that lead from such a part to its strings.
const ATTACHED_TEXT: [&[&str]; 7] = [
    &["title"],
    &["context"],
    &["content", "text"],
    &["source"],
    &["source", "data"],
    &["source", "content"],
    &["source", "content", "text"],
];

/// The key, if any format reads fields of that name.
#[cfg(feature = "http")]
pub(super) fn known_key(key: &str) -> Option<&'static str> {
    let among = |keys: &[&'static str]| keys.iter().copied().find(|known| *known == key);
    among(&["role", "type", "text", "name", PREVIOUS])
        .or_else(|| {
            FORMATS
                .iter()
                .find_map(|it| among(&[it.content, it.messages]))
        })
        .or_else(|| among(&TOOL_FIELDS))
        .or_else(|| ATTACHED_TEXT.iter().find_map(|path| among(path)))
}

/// Whether the request defines a tool of this name.
pub(super) fn offers_tool<J: Json>(request: &J, name: &str) -> bool {
    TOOL_FIELDS
        .iter()
        .filter_map(|key| request.field(key))
        .flat_map(J::items)
        .any(|tool| has(tool, "name", name) || offers_tool(tool, name))
}

pub(super) fn has_hidden_turns(request: &impl Json) -> bool {
    request.field(PREVIOUS).is_some()
}

/// Each user turn of the request, as the strings that hold its text; `None` in an unknown format.
pub(super) fn user_turns<J: Json>(
    request: &mut J,
) -> Option<impl Iterator<Item = impl Iterator<Item = &mut J>>> {
    let (format, messages) = messages(request)?;
    Some(messages.filter_map(|message| {
        let content = format.user_content(message)?;
        let mut texts = entries(content)
            .filter_map(|part| format.text(part))
            .peekable();
        // A message that holds only tool results or images is not a turn.
        texts.peek().is_some().then_some(texts)
    }))
}

/// Calls `each` with every string of the documents that the user has attached.
pub(super) fn for_each_attachment<J: Json>(request: &mut J, each: &mut dyn FnMut(&mut J)) {
    let Some((format, messages)) = messages(request) else {
        return;
    };
    // Most messages are one string, which is quicker to see than whose they are.
    let with_parts =
        messages.filter(|it| it.field(format.content).is_some_and(|it| !it.is_string()));
    for part in with_parts
        .filter_map(|it| format.user_content(it))
        .flat_map(entries)
    {
        if part
            .field("type")
            .is_some_and(|kind| kind.is(|kind| ATTACHMENTS.contains(&kind)))
        {
            ATTACHED_TEXT
                .iter()
                .for_each(|path| follow(part, path, each));
        }
    }
}

fn follow<J: Json>(from: &mut J, path: &[&str], each: &mut dyn FnMut(&mut J)) {
    match path {
        [] if from.is_string() => each(from),
        [] => {}
        [key, rest @ ..] => {
            for field in entries(from).filter_map(|item| item.field_mut(key)) {
                follow(field, rest, each);
            }
        }
    }
}

/// The request's format, and its messages.
fn messages<J: Json>(
    mut request: &mut J,
) -> Option<(&'static Format, impl Iterator<Item = &mut J>)> {
    if request.field(WRAPPER).is_some() {
        request = request.field_mut(WRAPPER)?;
    }
    let format = FORMATS
        .iter()
        .find(|format| request.field(format.messages).is_some())?;
    Some((format, entries(request.field_mut(format.messages)?)))
}

impl Format {
    fn user_content<'a, J: Json>(&self, message: &'a mut J) -> Option<&'a mut J> {
        // Responses takes a bare string for a conversation of one user turn.
        if message.is_string() {
            return Some(message);
        }
        let is_users = match message.field("role") {
            // Ollama and Gemini ignore the role's case.
            Some(role) if role.is(|role| role.eq_ignore_ascii_case("user")) => true,
            Some(role) if role.is_string() => self.role_is_optional && role.is(str::is_empty),
            _ => self.role_is_optional,
        };
        message.field_mut(self.content).filter(|_| is_users)
    }

    fn text<'a, J: Json>(&self, part: &'a mut J) -> Option<&'a mut J> {
        if part.is_string() {
            return Some(part);
        }
        let is_text = self.text_type.is_none_or(|text| has(part, "type", text));
        part.field_mut("text")
            .filter(|text| is_text && text.is_string())
    }
}

/// The objects in a list, or the string that stands for the whole list.
fn entries<J: Json>(list: &mut J) -> impl Iterator<Item = &mut J> {
    let is_shorthand = list.is_string();
    let items = list.items_mut().iter_mut();
    items.filter(move |item| is_shorthand || !item.is_string())
}

fn has(object: &impl Json, key: &str, expected: &str) -> bool {
    object
        .field(key)
        .is_some_and(|value| value.is(|found| found == expected))
}
