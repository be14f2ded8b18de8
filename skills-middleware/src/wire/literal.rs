//! The text of a JSON string.

use std::borrow::Cow;
use std::fmt;

use serde_core::de::{DeserializeSeed, Deserializer, IgnoredAny, Visitor};

/// The rest of a body, from the opening quote of a well-formed string.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a>(pub(super) &'a [u8]);

impl<'a> Literal<'a> {
    /// The string's text, and the length of its source with both quotes.
    pub(super) fn decode(self) -> serde_json::Result<(Cow<'a, str>, usize)> {
        let mut parser = serde_json::Deserializer::from_slice(self.0);
        let text = LossyText.deserialize(&mut parser)?;
        Ok((text, parser.into_iter::<IgnoredAny>().byte_offset()))
    }
}

/// Reads a string, which stays borrowed from the body if it has no escapes.
///
/// Half a surrogate pair, which JavaScript leaves when it cuts an emoji, is not an error: one such
/// turn would otherwise cost the conversation its skills for good.
pub(super) struct LossyText;

impl<'a> DeserializeSeed<'a> for LossyText {
    type Value = Cow<'a, str>;

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_bytes(self)
    }
}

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
