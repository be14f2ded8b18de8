//! YAML as a tree that knows where each value was written, and keeps scalars as they were typed.

mod build;
mod duplicates;
mod field;
mod node;
mod slips;

pub(crate) use node::{Entry, Mapping, Node, Value};

use crate::limits;
use crate::source::{Source, Span};

/// Parses the part `span` of a file, which must be a mapping or empty.
pub(crate) fn parse(source: &mut Source<'_>, span: Span) -> Option<Mapping> {
    within_limit(source, &span)?;
    let document = build::document(&source.text[span.clone()], span.start, &[]);
    let mapping = mapping(source, document)?;
    duplicates::check(source, &mapping, false);
    Some(mapping)
}

/// Like [`parse`], but reads the slips that people make in frontmatter as they were meant.
pub(crate) fn parse_forgiving(source: &mut Source<'_>, span: Span) -> Option<Mapping> {
    within_limit(source, &span)?;
    let text = &source.text[span.clone()];
    let as_written = build::document(text, span.start, &[]);
    let is_rejected = match &as_written {
        Ok(node) => !node.is_null() && !matches!(node.value, Value::Mapping(_)),
        Err(fault) => fault.is_syntax,
    };
    let reported = source.diagnostics.len();
    let document = match slips::mend(source, span.clone(), is_rejected) {
        Some(mended) => build::document(&mended.text, span.start, &mended.literals),
        None => as_written,
    };
    if document.is_err() {
        // Nothing was read after all, so the guesses would only bury the error.
        source.diagnostics.truncate(reported);
    }
    let mapping = mapping(source, document)?;
    duplicates::check(source, &mapping, true);
    Some(mapping)
}

fn within_limit(source: &mut Source<'_>, span: &Span) -> Option<()> {
    if span.len() <= limits::YAML_BYTES {
        return Some(());
    }
    let message = "the frontmatter or options are over the limit of 64 KiB";
    source.error(
        span.clone(),
        message,
        "keep long text in the body or in a supporting file",
    );
    None
}

fn mapping(source: &mut Source<'_>, document: Result<Node, build::Fault>) -> Option<Mapping> {
    match document {
        Ok(Node { value: Value::Mapping(mapping), .. }) => return Some(mapping),
        Ok(node) if node.is_null() => return Some(Mapping::default()),
        Ok(node) => source.error(
            node.span,
            "expected `key: value` lines",
            "write each key, a colon, a space and its value; other text goes below the closing `---`",
        ),
        Err(fault) => {
            let line = &source.text[source.line_at(fault.span.start)];
            let help = if fault.is_syntax && line.contains(['\u{a0}', '：']) {
                "this line has a no-break space or a full-width colon: type a plain `: ` after the key"
            } else {
                fault.help
            };
            source.error(fault.span, fault.message, help);
        }
    }
    None
}
