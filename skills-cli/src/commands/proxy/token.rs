//! The secret that clients show to use the proxy.

use std::env;

use anyhow::{Result, ensure};
use hyper::http::{HeaderMap, HeaderValue};
use subtle::ConstantTimeEq;

/// Not a flag, which every user of the machine could read in the list of processes.
pub(super) const VARIABLE: &str = "SKILLS_PROXY_TOKEN";

/// The proxy's own header, and then those in which clients send an API key.
const HEADERS: [&str; 5] = [
    "x-skills-token",
    "authorization",
    "x-api-key",
    "x-goog-api-key",
    "api-key",
];

const MIN_LENGTH: usize = 16;

#[derive(Clone)]
pub(super) struct Token(Vec<u8>);

impl Token {
    pub(super) fn from_env() -> Result<Option<Self>> {
        let Some(token) = env::var_os(VARIABLE) else {
            return Ok(None);
        };
        let token = token.as_encoded_bytes().trim_ascii();
        ensure!(
            token.len() >= MIN_LENGTH && token.iter().all(u8::is_ascii_graphic),
            "{VARIABLE} must be {MIN_LENGTH} or more ASCII characters, with no space; \
             `openssl rand -hex 16` makes one"
        );
        Ok(Some(Self(token.to_vec())))
    }

    /// Whether a header holds the token. Each that does is removed, so the upstream never sees it.
    pub(super) fn take_from(&self, headers: &mut HeaderMap) -> bool {
        let mut is_found = false;
        for name in HEADERS {
            if headers.get_all(name).iter().any(|value| self.is_in(value)) {
                headers.remove(name);
                is_found = true;
            }
        }
        is_found
    }

    /// A scheme such as `Bearer` may come first.
    fn is_in(&self, value: &HeaderValue) -> bool {
        let last_word = value.as_bytes().rsplit(|&byte| byte == b' ').next();
        last_word.is_some_and(|word| word.ct_eq(&self.0).into())
    }
}
