//! One pass over a body that notes where its strings are, without decoding or copying any.

use std::borrow::Cow;
use std::{fmt, slice};

use serde_core::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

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

/// The rest of the body, from the opening quote of a well-formed string.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a>(pub(super) &'a [u8]);

impl<'a> Literal<'a> {
    /// The string's text, and the length of its source with both quotes.
    ///
    /// Half a surrogate pair, which JavaScript leaves when it cuts an emoji, is not an error: one
    /// such turn would otherwise cost the conversation its skills for good.
    pub(super) fn decode(self) -> serde_json::Result<(Cow<'a, str>, usize)> {
        let mut parser = serde_json::Deserializer::from_slice(self.0);
        let text = parser.deserialize_bytes(LossyText)?;
        Ok((text, parser.into_iter::<IgnoredAny>().byte_offset()))
    }
}

struct LossyText;

impl<'a> Visitor<'a> for LossyText {
    type Value = Cow<'a, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'a [u8]) -> Result<Self::Value, E> {
        Ok(lossy(bytes))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(lossy(bytes).into_owned().into())
    }
}

fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check reads a word at a time, and the lossy one a byte.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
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

    /// The body from `key` on.
    fn at(self, key: &str) -> &'a [u8] {
        &self.rest[key.as_ptr().addr() - self.rest.as_ptr().addr()..]
    }

    fn value_of(self, key: &str) -> Self {
        let colon = self.at(key)[key.len()..].trim_ascii_start();
        Self::new(colon.get(1..).unwrap_or(colon), self.depth + 1)
    }
}

fn known_key(quoted: &str) -> Option<&'static str> {
    if quoted.bytes().any(|byte| byte == b'\\') {
        formats::known_key(&Literal(quoted.as_bytes()).decode().ok()?.0)
    } else {
        formats::known_key(&quoted[1..quoted.len() - 1])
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
        let mut fields = Vec::new();
        while let Some(key) = map.next_key::<&RawValue>()? {
            let Some(known) = known_key(key.get()) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            // Of two equal keys the last counts, as it does for the servers that read the request.
            fields.retain(|(earlier, _)| *earlier != known);
            match map.next_value_seed(self.value_of(key.get()))? {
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

    fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            one => slice::from_ref(one),
        }
    }

    fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Array(items) => items,
            one => slice::from_mut(one),
        }
    }

    fn is_string(&self) -> bool {
        matches!(self, Self::String(_))
    }

    fn is(&self, test: impl FnOnce(&str) -> bool) -> bool {
        matches!(self, Self::String(literal) if literal.decode().is_ok_and(|(text, _)| test(&text)))
    }
}
