//! Providers' JSON requests.
//!
//! `formats` knows where each provider keeps its user turns and tools, and reads any [`Json`] tree:
//! a parsed [`serde_json::Value`], or the `outline` of a body whose bytes `splice` edits.

mod formats;
#[cfg(feature = "http")]
mod mend;
#[cfg(feature = "http")]
mod outline;
#[cfg(feature = "http")]
mod request;
#[cfg(feature = "http")]
mod splice;
mod value;

use std::slice;

#[cfg(feature = "http")]
pub use splice::InvalidRequest;

/// As much of a JSON tree as a format needs.
trait Json: Sized {
    /// The value of an object's field, if it is a string, an array or an object.
    fn field(&self, key: &str) -> Option<&Self>;

    fn field_mut(&mut self, key: &str) -> Option<&mut Self>;

    fn array(&self) -> Option<&[Self]>;

    fn array_mut(&mut self) -> Option<&mut [Self]>;

    fn is_string(&self) -> bool;

    /// Whether this is a string that passes `test`.
    fn is(&self, test: impl FnOnce(&str) -> bool) -> bool;

    /// The items of an array. Any other value is a list of one, which Gemini accepts for a list.
    fn items(&self) -> &[Self] {
        self.array().unwrap_or(slice::from_ref(self))
    }

    fn items_mut(&mut self) -> &mut [Self] {
        match self.array() {
            Some(_) => self.array_mut().unwrap_or_default(),
            None => slice::from_mut(self),
        }
    }
}
