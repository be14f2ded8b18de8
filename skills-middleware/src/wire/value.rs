//! A parsed request as a [`Conversation`].

use std::borrow::Cow;

use serde_json::Value;

use super::json::Json;
use super::unread::{NO_CONVERSATION, NO_USER_TEXT, report_unread};
use super::{fields, formats};
use crate::{Conversation, Turn};

/// A request to OpenAI, Anthropic, Gemini, Bedrock, Cohere, Ollama or LM Studio, told by its shape.
/// Any other value has no user turns, which is a warning the first time.
impl Conversation for Value {
    fn user_turns(&mut self) -> Vec<Turn<'_>> {
        let needs_turn = fields::needs_turn(self);
        let turns = formats::user_turns(self, |texts| texts.filter_map(string_mut).collect());
        match &turns {
            None => report_unread(None, NO_CONVERSATION),
            Some(turns) if turns.is_empty() && needs_turn => report_unread(None, NO_USER_TEXT),
            Some(_) => {}
        }
        let turns = turns.into_iter().flatten();
        turns
            .map(|(turn, reply)| Turn::reply(turn, reply))
            .collect()
    }

    fn for_each_attachment(&mut self, each: &mut dyn FnMut(&mut String)) {
        formats::for_each_attachment(self, &mut |value| {
            string_mut(value).into_iter().for_each(&mut *each)
        });
    }

    fn tool_names(&self) -> Vec<String> {
        fields::tool_names(self)
    }

    fn offers_tool(&self, name: &str) -> bool {
        self.tool_names().iter().any(|tool| tool == name)
    }

    fn has_hidden_turns(&self) -> bool {
        fields::has_hidden_turns(self)
    }

    fn stored_as(&self) -> Option<&str> {
        fields::stored_as(self)?.as_str()
    }

    fn id(&self) -> Option<&str> {
        fields::id(self)?.as_str()
    }
}

fn string_mut(value: &mut Value) -> Option<&mut String> {
    match value {
        Value::String(text) => Some(text),
        _ => None,
    }
}

impl Json for Value {
    fn field(&self, key: &str) -> Option<&Self> {
        self.get(key)
            .filter(|value| matches!(value, Self::String(_) | Self::Array(_) | Self::Object(_)))
    }

    fn field_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.get_mut(key)
    }

    fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let fields = self.as_object().into_iter().flatten();
        fields.map(|(key, value)| (key.as_str(), value))
    }

    fn fields_mut(&mut self) -> impl Iterator<Item = (&str, &mut Self)> {
        let fields = self.as_object_mut().into_iter().flatten();
        fields.map(|(key, value)| (key.as_str(), value))
    }

    fn is_true(&self, key: &str) -> bool {
        self[key] == true
    }

    fn array(&self) -> Option<&[Self]> {
        Some(self.as_array()?)
    }

    fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Array(items) => items,
            single => std::slice::from_mut(single),
        }
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        self.as_str().map(Cow::Borrowed)
    }

    fn raw(&self) -> Option<&[u8]> {
        self.as_str().map(str::as_bytes)
    }
}
