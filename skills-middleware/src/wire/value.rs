//! A parsed request as a [`Conversation`].

use serde_json::Value;

use super::{Json, formats};
use crate::{Conversation, Turn};

/// A request to OpenAI (Chat Completions or Responses), Anthropic, Gemini or Ollama, told by its
/// shape. Any other value has no user turns.
impl Conversation for Value {
    fn user_turns(&mut self) -> Vec<Turn<'_>> {
        let turns = formats::user_turns(self).into_iter().flatten();
        turns
            .map(|texts| texts.filter_map(string_mut).collect())
            .collect()
    }

    fn for_each_attachment(&mut self, each: &mut dyn FnMut(&mut String)) {
        formats::for_each_attachment(self, &mut |value| {
            string_mut(value).into_iter().for_each(&mut *each)
        });
    }

    fn offers_tool(&self, name: &str) -> bool {
        formats::offers_tool(self, name)
    }

    fn has_hidden_turns(&self) -> bool {
        formats::has_hidden_turns(self)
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

    fn array(&self) -> Option<&[Self]> {
        Some(self.as_array()?)
    }

    fn array_mut(&mut self) -> Option<&mut [Self]> {
        Some(self.as_array_mut()?)
    }

    fn is_string(&self) -> bool {
        self.is_string()
    }

    fn is(&self, test: impl FnOnce(&str) -> bool) -> bool {
        self.as_str().is_some_and(test)
    }
}
