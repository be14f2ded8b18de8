//! YAML as a tree that knows where each value was written, and keeps scalars as they were typed.

mod duplicates;
mod field;
mod node;
mod repair;
mod tree;

pub(crate) use node::{Entry, Mapping, Node, Value};

use self::tree::Literals;
use crate::source::{SourceFile, Span};

const MAX_BYTES: usize = 64 << 10;

/// Parses the part `span` of a file, which must be a mapping or empty. Outside strict mode, this
/// repairs common mistakes, with a warning for each.
pub(crate) fn parse(source: &mut SourceFile<'_>, span: Span) -> Option<Mapping> {
    if span.len() > MAX_BYTES {
        let message = "the frontmatter or options are over the limit of 64 KiB";
        let help = "keep long text in the body or in a supporting file";
        source.error(span, message, help);
        return None;
    }
    let reported = source.diagnostics.len();
    let mut document = tree::document(&source.text[span.clone()], span.start, &Literals::new());
    let is_rejected = document.as_ref().is_err_and(|error| error.is_syntax);
    if !source.is_strict
        && let Some((text, literals)) = repair::repair(source, span.clone(), is_rejected)
    {
        document = tree::document(&text, span.start, &literals);
    }
    let error = match document {
        Ok(mapping) => {
            duplicates::check(source, &mapping);
            return Some(mapping);
        }
        Err(error) => error,
    };
    // Any repair has failed, so its warnings would only distract from the error.
    source.diagnostics.truncate(reported);
    let line = &source.text[source.line_at(error.span.start)];
    let help = if error.is_syntax && line.contains(['\u{a0}', '：']) {
        "this line has a no-break space or a full-width colon: type a plain `: ` after the key"
    } else {
        error.help
    };
    source.error(error.span, error.message, help);
    None
}
