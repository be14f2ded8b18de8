//! The values of a YAML document.

use serde_json::{Map, Value as Json};

use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// Unquoted, so it may also be a number, a boolean or null.
    Plain(String),
    Text(String),
    List(Vec<Node>),
    Mapping(Mapping),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mapping {
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) key_span: Span,
    pub(crate) node: Node,
}

impl Node {
    pub(crate) fn is_null(&self) -> bool {
        matches!(&self.value, Value::Plain(text) if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    /// A scalar as it was typed, so that `1.10` is not `1.1`.
    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Plain(text) | Value::Text(text) => Some(text),
            Value::List(_) | Value::Mapping(_) => None,
        }
    }

    /// A boolean in any of its usual spellings, quoted or not.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        match &*self.as_str()?.trim().to_lowercase() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub(crate) fn as_mapping(&self) -> Option<&Mapping> {
        match &self.value {
            Value::Mapping(mapping) => Some(mapping),
            _ => None,
        }
    }

    /// The items of a list. Any other value is a list of one.
    pub(crate) fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The nodes directly inside this one.
    pub(crate) fn children(&self) -> Vec<&Node> {
        match &self.value {
            Value::List(items) => items.iter().collect(),
            Value::Mapping(mapping) => mapping.entries.iter().map(|entry| &entry.node).collect(),
            Value::Plain(_) | Value::Text(_) => Vec::new(),
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match &self.value {
            _ if self.is_null() => Json::Null,
            Value::Plain(text) => typed(text).unwrap_or_else(|| text.as_str().into()),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Mapping(mapping) => mapping.to_json(),
        }
    }
}

/// A boolean, or a number if JSON would write it the same way: `1.10` and `007` stay text.
fn typed(text: &str) -> Option<Json> {
    match text {
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ => text
            .parse()
            .ok()
            .map(Json::Number)
            .filter(|number| *number.to_string() == *text),
    }
}

impl Mapping {
    /// The entry for `key`, unless it is absent or has no value.
    pub(crate) fn get(&self, key: &str) -> Option<&Entry> {
        self.entries
            .iter()
            .find(|entry| entry.key == key && !entry.node.is_null())
    }

    /// The scalar under `key`, as it was typed.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.node.as_str()
    }

    /// Where the value of `key` is.
    pub(crate) fn span(&self, key: &str) -> Option<Span> {
        Some(self.get(key)?.node.span.clone())
    }

    /// The mapping under `key`.
    pub(crate) fn nested(&self, key: &str) -> Option<&Self> {
        self.get(key)?.node.as_mapping()
    }

    pub(crate) fn to_json(&self) -> Json {
        let mut map = Map::new();
        map.extend(
            self.entries
                .iter()
                .map(|it| (it.key.clone(), it.node.to_json())),
        );
        // Sorted here, since a feature that any crate may turn on decides the order of a JSON map.
        map.sort_keys();
        map.into()
    }
}
