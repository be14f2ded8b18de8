//! A file's text, and the problems found in it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::{Diagnostic, limits};

/// Bytes of a [`Source`]'s text.
pub(crate) type Span = Range<usize>;

/// Collects diagnostics about one file.
pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    pub(crate) text: &'a str,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(path: &'a Path, text: &'a str) -> Self {
        Self {
            path,
            text,
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn error(&mut self, span: Span, message: impl Into<String>, help: impl AsRef<str>) {
        self.report(Diagnostic::error(self.path, message).with_help(help), span);
    }

    pub(crate) fn warn(&mut self, span: Span, message: impl Into<String>, help: impl AsRef<str>) {
        self.report(
            Diagnostic::warning(self.path, message).with_help(help),
            span,
        );
    }

    pub(crate) fn has_errors(&self) -> bool {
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
        if is_first_error || self.diagnostics.len() < limits::DIAGNOSTICS_PER_FILE {
            self.diagnostics.push(diagnostic.at(self.text, span));
        }
    }
}

/// Reads at most one byte more than `limit`, so that a caller can tell a file that is too large.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for its writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file, with U+FFFD for what is not text. `limit` is a whole number of MiB.
pub(crate) fn read_lossy(path: &Path, limit: u64) -> io::Result<String> {
    let bytes = read(path, limit)?;
    if bytes.len() as u64 > limit {
        let cause = format!("it is over the limit of {} MiB", limit >> 20);
        return Err(io::Error::other(cause));
    }
    Ok(UTF_8.decode(&bytes).0.into_owned())
}

/// What can be read of any file: all of a text, and the start of a binary, which is slow to decode.
pub(crate) fn legible(bytes: &[u8]) -> Cow<'_, str> {
    let start = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let is_binary = || Encoding::for_bom(bytes).is_none() && bytes.contains(&0);
    if start.len() == bytes.len() || is_binary() {
        start.into()
    } else {
        UTF_8.decode(bytes).0
    }
}

pub(crate) fn unreadable(shown: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(shown, format!("cannot read `{}`: {error}", shown.display()))
        .with_help("make it readable, remove it, or list it under `exclude` in skills.yaml")
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, with `\n` line ends.
pub(crate) fn decode(shown: &Path, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() as u64 > limits::SKILL_FILE_BYTES {
        return Err(
            Diagnostic::error(shown, "the file is over the limit of 1 MiB")
                .with_help("move reference material to supporting files, and link to them"),
        );
    }
    let (text, encoding, malformed) = UTF_8.decode(bytes);
    let text = with_line_feeds(text);
    let fault = if malformed {
        text.find(char::REPLACEMENT_CHARACTER)
    } else {
        text.find('\0')
    };
    match fault {
        None => Ok(text),
        Some(at) => Err(Diagnostic::error(
            shown,
            format!("the file is not {} text", encoding.name()),
        )
        .at(&text, at..text.ceil_char_boundary(at + 1))
        .with_help("save it as UTF-8")),
    }
}

fn with_line_feeds(text: Cow<'_, str>) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}
