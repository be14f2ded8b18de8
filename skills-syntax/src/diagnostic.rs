//! One problem, with its place and its fix.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// How many bytes of a long line are kept on each side of a problem's start.
const CONTEXT: usize = 400;

/// An error or a warning about a skill, a root or its options. It displays like rustc's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    is_error: bool,
    is_advisory: bool,
    is_temporary: bool,
    message: String,
    path: PathBuf,
    excerpt: Option<Box<Excerpt>>,
    help: Option<String>,
}

/// The line on which a problem starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Diagnostic {
    /// An error about the file or folder at `path`.
    pub fn error(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            is_advisory: false,
            is_temporary: false,
            message: printable(&message.into()),
            path: path.into(),
            excerpt: None,
            help: None,
        }
    }

    /// A warning about the file or folder at `path`.
    pub fn warning(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self {
            is_error: false,
            ..Self::error(path, message)
        }
    }

    /// Points at the bytes `span` of the file's `text`.
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.excerpt = Some(Box::new(Excerpt::new(text, span)));
        self
    }

    /// Appends `words` to the message.
    pub(crate) fn append(mut self, words: &str) -> Self {
        self.message = format!("{} {words}", self.message);
        self
    }

    /// Adds how to fix the problem.
    pub fn with_help(mut self, help: impl AsRef<str>) -> Self {
        self.help = Some(printable(help.as_ref()));
        self
    }

    /// Makes this a warning that `deny-warnings` leaves alone.
    #[doc(hidden)]
    pub fn advisory(mut self) -> Self {
        self.is_advisory = true;
        self
    }

    /// Sets [`is_temporary`](Self::is_temporary).
    #[doc(hidden)]
    pub fn temporary(mut self, on: bool) -> Self {
        self.is_temporary = on;
        self
    }

    /// Whether the cause may pass with no file changing, as a lack of file descriptors does.
    pub fn is_temporary(&self) -> bool {
        self.is_temporary
    }

    /// Makes a warning an error, unless it is advisory.
    #[doc(hidden)]
    pub fn deny(&mut self) {
        if !self.is_error && !self.is_advisory {
            self.is_error = true;
            self.message.push_str(" (`deny-warnings` is on)");
        }
    }

    /// Makes an error a warning.
    #[doc(hidden)]
    pub fn allow(&mut self) {
        self.is_error = false;
    }

    /// Whether this is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What is wrong, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file or folder concerned, starting with its root as that was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, counted from 1, unless the problem is with the path as a whole.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column in characters, counted from 1, if there is a line.
    pub fn column(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// How to fix it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The place, the message and the fix on one line.
    pub fn summary(&self) -> String {
        let mut place = printable(&self.path.to_string_lossy());
        if let Some(at) = &self.excerpt {
            place += &format!(":{}:{}", at.line, at.column);
        }
        match &self.help {
            Some(help) => format!("{place}: {}; {help}", self.message),
            None => format!("{place}: {}", self.message),
        }
    }

    /// The message, the place, the source line and the fix, with ANSI colours if asked.
    pub fn render(&self, colour: bool) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let path = printable(&self.path.to_string_lossy());
        let title = Group::with_title(level.primary_title(&self.message));
        let located = match &self.excerpt {
            Some(excerpt) => excerpt.show(title, &path),
            None => title.element(Origin::path(&path)),
        };
        let report = located.elements(self.help().map(|help| Level::HELP.message(help)));
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[report])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl Excerpt {
    fn new(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let (above, rest) = text.split_at(start);
        let before = above.rsplit('\n').next().unwrap_or_default();
        let after = rest.split('\n').next().unwrap_or_default();
        let after = &after[..after.floor_char_boundary(CONTEXT)];
        let (marked, after) = after.split_at(after.floor_char_boundary(span.len()));
        let shown = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
        let [shown, marked, after] = [shown, marked, after].map(printable);
        Self {
            line: above.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: before.chars().count() + 1,
            marked: shown.len()..shown.len() + marked.len(),
            text: shown + &marked + &after,
        }
    }

    fn show<'a>(&'a self, group: Group<'a>, path: &'a str) -> Group<'a> {
        let snippet = Snippet::source(&self.text)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.marked.clone()));
        let is_whole = self.text[..self.marked.start].chars().count() + 1 == self.column;
        if is_whole {
            return group.element(snippet.path(path));
        }
        // The renderer would count the column from the start of the shortened line.
        let origin = Origin::path(path).line(self.line).char_column(self.column);
        group.element(origin).element(snippet)
    }
}

/// Replaces invisible and control characters, which could hide text or send commands to a terminal.
fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' => ' ',
        _ if c.is_control() || crate::invisible::can_hide_text(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}
