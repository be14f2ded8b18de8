//! One pass over a body that notes where its strings are, without decoding or copying any.

use std::borrow::Cow;
use std::fmt;

use serde_core::de::{
    DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::value::RawValue;

use super::literal::{Literal, LossyText};
use super::{Json, formats};

/// No format looks deeper. What lies below is skipped in a loop, so no nesting can fill the stack.
const MAX_DEPTH: u8 = 6;

/// A JSON tree cut down to the fields that formats read.
pub(super) enum Outline<'a> {
    String(Literal<'a>),
    Array(Vec<Self>),
    Object(Vec<(&'static str, Self)>),
    Other,
}

impl<'a> Outline<'a> {
    /// Checks the syntax of the whole body, and outlines it.
    pub(super) fn parse(body: &'a [u8]) -> serde_json::Result<Self> {
        let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let mut parser = serde_json::Deserializer::from_slice(json);
        let outline = Outliner::new(json, 0).deserialize(&mut parser)?;
        parser.end()?;
        Ok(outline)
    }
}

/// Outlines one value.
#[derive(Clone, Copy)]
struct Outliner<'a> {
    /// The body from this value on. The parser does not say where it is, but it lends out keys, and
    /// a value follows its key. An item of an array has none, and gets its array's place.
    rest: &'a [u8],
    depth: u8,
}

impl<'a> Outliner<'a> {
    fn new(rest: &'a [u8], depth: u8) -> Self {
        let rest = rest.trim_ascii_start();
        Self { rest, depth }
    }

    /// The body from `part` on, which the parser lent out of it.
    fn rest_from(self, part: &str) -> &'a [u8] {
        &self.rest[part.as_ptr().addr() - self.rest.as_ptr().addr()..]
    }

    /// Outlines the value of the field whose key the parser has just read.
    fn field<A: MapAccess<'a>>(
        self,
        key: Cow<'a, str>,
        map: &mut A,
    ) -> Result<Outline<'a>, A::Error> {
        if let Cow::Borrowed(key) = key {
            let colon = self.rest_from(key)[key.len() + 1..].trim_ascii_start();
            let value = colon.strip_prefix(b":").unwrap_or(colon);
            return map.next_value_seed(Self::new(value, self.depth + 1));
        }
        // A key with escapes is a copy, so it takes a pass over the value to find its place.
        let value = self.rest_from(map.next_value::<&RawValue>()?.get());
        let mut parser = serde_json::Deserializer::from_slice(value);
        let outline = Self::new(value, self.depth + 1).deserialize(&mut parser);
        outline.map_err(Error::custom)
    }
}

impl<'a> DeserializeSeed<'a> for Outliner<'a> {
    type Value = Outline<'a>;

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<Self::Value, D::Error> {
        let outline = match self.rest.first() {
            Some(b'{' | b'[') if self.depth < MAX_DEPTH => return parser.deserialize_any(self),
            Some(b'"') => Outline::String(Literal(self.rest)),
            _ => Outline::Other,
        };
        parser.deserialize_ignored_any(IgnoredAny)?;
        Ok(outline)
    }
}

impl<'a> Visitor<'a> for Outliner<'a> {
    type Value = Outline<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        // Room for a role and content, or a type and text.
        let mut fields = Vec::with_capacity(2);
        while let Some(key) = map.next_key_seed(LossyText)? {
            let Some(known) = formats::known_key(&key) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            // Of two equal keys the last counts, as it does for the servers that read the request.
            fields.retain(|(earlier, _)| *earlier != known);
            match self.field(key, &mut map)? {
                Outline::Other => {}
                value => fields.push((known, value)),
            }
        }
        Ok(Outline::Object(fields))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(Self::new(self.rest, self.depth + 1))? {
            if matches!(&item, Outline::Object(fields) if !fields.is_empty()) {
                items.push(item);
            }
        }
        Ok(Outline::Array(items))
    }

    fn visit_str<E>(self, _: &str) -> Result<Self::Value, E> {
        Ok(Outline::Other)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self::Value, E> {
        Ok(Outline::Other)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(Outline::Other)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(Outline::Other)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Outline::Other)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Outline::Other)
    }
}

impl Json for Outline<'_> {
    fn field(&self, key: &str) -> Option<&Self> {
        let Self::Object(fields) = self else {
            return None;
        };
        fields.iter().find(|f| f.0 == key).map(|f| &f.1)
    }

    fn field_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Self::Object(fields) = self else {
            return None;
        };
        fields.iter_mut().find(|f| f.0 == key).map(|f| &mut f.1)
    }

    fn array(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    fn array_mut(&mut self) -> Option<&mut [Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    fn is_string(&self) -> bool {
        matches!(self, Self::String(_))
    }

    fn is(&self, test: impl FnOnce(&str) -> bool) -> bool {
        matches!(self, Self::String(literal) if literal.decode().is_ok_and(|(text, _)| test(&text)))
    }
}
