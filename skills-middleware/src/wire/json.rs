//! As much of a JSON tree as a format needs.

use std::borrow::Cow;
use std::slice;

pub(super) trait Json: Sized {
    /// The value of an object's field, if it is a string, an array or an object.
    fn field(&self, key: &str) -> Option<&Self>;

    fn field_mut(&mut self, key: &str) -> Option<&mut Self>;

    /// The fields of an object.
    fn fields(&self) -> impl Iterator<Item = (&str, &Self)>;

    fn fields_mut(&mut self) -> impl Iterator<Item = (&str, &mut Self)>;

    /// Whether this is an object whose field `key` is `true`.
    fn is_true(&self, key: &str) -> bool;

    fn array(&self) -> Option<&[Self]>;

    /// The text of a string.
    fn text(&self) -> Option<Cow<'_, str>>;

    /// The bytes of a string, which may still have its escapes.
    fn raw(&self) -> Option<&[u8]>;

    /// The bytes of a short string such as a role, which seldom needs decoding.
    #[inline]
    fn keyword(&self) -> Option<Cow<'_, [u8]>> {
        let raw = self.raw()?;
        if raw.contains(&b'\\') {
            return Some(self.text()?.into_owned().into_bytes().into());
        }
        Some(raw.into())
    }

    fn is_string(&self) -> bool {
        self.raw().is_some()
    }

    /// Whether this is an object whose field `key` is the string `expected`.
    fn has(&self, key: &str, expected: &str) -> bool {
        (self.field(key).and_then(Self::keyword)).is_some_and(|it| *it == *expected.as_bytes())
    }

    /// The items of an array. Any other value is a list of one, which Gemini accepts for a list.
    fn items(&self) -> &[Self] {
        self.array().unwrap_or(slice::from_ref(self))
    }

    fn items_mut(&mut self) -> &mut [Self];
}
