//! A file's text, and the problems found in it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::Diagnostic;

/// The size above which a skill file is refused.
pub const MAX_FILE_BYTES: u64 = 1 << 20;
/// Locating a problem scans its file, so their number is bounded to keep parsing linear.
pub const MAX_DIAGNOSTICS: usize = 50;

/// Bytes of a [`SourceFile`]'s text.
pub type Span = Range<usize>;

/// Collects diagnostics about one file.
pub struct SourceFile<'a> {
    pub(crate) path: &'a Path,
    /// The decoded text.
    pub text: &'a str,
    pub(crate) is_strict: bool,
    /// The problems reported so far.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> SourceFile<'a> {
    /// `path` is how diagnostics name the file.
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self {
            path,
            text,
            is_strict: false,
            diagnostics: Vec::new(),
        }
    }

    /// In strict mode, no YAML is repaired and each [violation](Self::violation) is an error.
    pub(crate) fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Reports an error at `span`.
    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl AsRef<str>) {
        self.report(Diagnostic::error(self.path, message).with_help(help), span);
    }

    /// Reports a warning at `span`.
    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: impl AsRef<str>) {
        self.report(
            Diagnostic::warning(self.path, message).with_help(help),
            span,
        );
    }

    /// Reports a departure from the format's specification: an error in strict mode, and otherwise
    /// a warning.
    pub(crate) fn violation(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl AsRef<str>,
    ) {
        if self.is_strict {
            self.error(span, message, help);
        } else {
            self.warn(span, message, help);
        }
    }

    /// Whether an error has been reported.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The line that holds `offset`, without its end.
    pub(crate) fn line_at(&self, offset: usize) -> Span {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        start..before.len() + after.find('\n').unwrap_or(after.len())
    }

    fn report(&mut self, diagnostic: Diagnostic, span: Span) {
        let is_first_error = diagnostic.is_error() && !self.has_errors();
        if is_first_error || self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.diagnostics.push(diagnostic.at(self.text, span));
        }
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, with U+FFFD for invalid bytes.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// The text to scan in any file: all of a text file, or the valid UTF-8 that starts a binary one.
pub fn text_prefix(bytes: &[u8]) -> Cow<'_, str> {
    let start = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let is_binary = || Encoding::for_bom(bytes).is_none() && bytes.contains(&0);
    if start.len() == bytes.len() || is_binary() {
        start.into()
    } else {
        decode_lossy(bytes)
    }
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, with `\n` line ends.
pub fn decode(shown: &Path, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(
            Diagnostic::error(shown, "the file is over the limit of 1 MiB")
                .with_help("move reference material to supporting files, and link to them"),
        );
    }
    let (text, encoding, malformed) = UTF_8.decode(bytes);
    let text = with_line_feeds(text);
    let invalid = if malformed {
        text.find(char::REPLACEMENT_CHARACTER)
    } else {
        text.find('\0')
    };
    let Some(at) = invalid else {
        return Ok(text);
    };
    let error = Diagnostic::error(shown, format!("the file is not {} text", encoding.name()));
    let character = at..text.ceil_char_boundary(at + 1);
    Err(error.at(&text, character).with_help("save it as UTF-8"))
}

pub(crate) fn with_line_feeds(text: Cow<'_, str>) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}
