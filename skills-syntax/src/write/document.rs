//! A file that is edited as the parser sees it, and saved as its author saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Rejection;
use crate::parse::frontmatter::{self, Layout};
use crate::source::{SourceFile, Span, with_line_feeds};
use crate::yaml::{self, Mapping};

pub(super) struct Document {
    /// Decoded, with `\n` line ends.
    text: String,
    /// What each `\n` of the text is in the file.
    line_ends: Vec<&'static str>,
    /// The encoding that the byte-order mark names, if there is one.
    mark: Option<&'static Encoding>,
}

impl Document {
    pub(super) fn decode(file: &[u8]) -> Self {
        let (raw, ..) = UTF_8.decode(file);
        let ends = raw
            .match_indices(['\r', '\n'])
            .filter_map(|(at, end)| match end {
                "\n" if raw[..at].ends_with('\r') => Some("\r\n"),
                "\n" => Some("\n"),
                _ => (!raw[at..].starts_with("\r\n")).then_some("\r"),
            });
        Self {
            line_ends: ends.collect(),
            text: with_line_feeds(raw),
            mark: Encoding::for_bom(file).map(|(encoding, _)| encoding),
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut raw = String::from_iter(self.mark.map(|_| '\u{feff}'));
        let mut ends = self.line_ends.iter().copied();
        for line in self.text.split('\n') {
            raw.extend([line, ends.next().unwrap_or_default()]);
        }
        if self.mark == Some(UTF_16LE) {
            raw.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.mark == Some(UTF_16BE) {
            raw.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            raw.into_bytes()
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn source(&self) -> SourceFile<'_> {
        SourceFile::new("".as_ref(), &self.text)
    }

    pub(super) fn layout(&self) -> Result<Layout, Rejection> {
        let mut source = self.source();
        frontmatter::split(&mut source).ok_or_else(|| source.diagnostics.into())
    }

    /// The place and the keys of the frontmatter, if there is one.
    pub(super) fn frontmatter(&self) -> Result<Option<(Span, Mapping)>, Rejection> {
        let Some(span) = self.layout()?.yaml else {
            return Ok(None);
        };
        let mut source = self.source();
        let keys = yaml::parse(&mut source, span.clone()).ok_or(source.diagnostics)?;
        Ok(Some((span, keys)))
    }

    /// New lines end as the file's first line does.
    pub(super) fn splice(&mut self, span: Span, new: &str) {
        let lines = |text: &str| text.matches('\n').count();
        let first = lines(&self.text[..span.start]);
        let replaced = first..first + lines(&self.text[span.clone()]);
        let end = self.line_ends.first().copied().unwrap_or("\n");
        self.line_ends
            .splice(replaced, std::iter::repeat_n(end, lines(new)));
        self.text.replace_range(span, new);
    }
}
