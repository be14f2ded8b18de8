//! Edits the Markdown below the frontmatter in place.

use skills_core::Format;

use super::{Document, Rejection};
use crate::parse::{markdown, sections};
use crate::source::Span;
use crate::text::trim_block;

const EXAMPLES: &str = "Examples";

/// Replaces the instructions of a `SKILL.md`, which include any text above its frontmatter.
pub(super) fn replace(document: &mut Document, instructions: &str) -> Result<(), Rejection> {
    let layout = document.layout()?;
    fill(document, layout.body, instructions);
    document.splice(layout.preamble, "");
    Ok(())
}

/// Replaces the content of one section of a `.skill.md`, or adds the section at the end.
pub(super) fn set_section(
    document: &mut Document,
    title: &str,
    content: &str,
) -> Result<(), Rejection> {
    match section(document, title)? {
        Some(span) => fill(document, span, content),
        None => add_section(document, title, content),
    }
    Ok(())
}

pub(super) fn add_examples(
    document: &mut Document,
    examples: &str,
    format: Format,
) -> Result<(), Rejection> {
    let existing = match format {
        Format::Sections => section(document, EXAMPLES)?,
        Format::Folder => examples_span(document.text(), document.layout()?.body),
    };
    match existing {
        Some(span) => append(document, span, examples),
        None => add_section(document, EXAMPLES, examples),
    }
    Ok(())
}

/// The text under `## Examples` in the instructions of a `SKILL.md`. May be empty.
pub fn examples_in(instructions: &str) -> &str {
    examples_span(instructions, 0..instructions.len())
        .map_or("", |span| trim_block(&instructions[span]))
}

fn section(document: &Document, title: &str) -> Result<Option<Span>, Rejection> {
    let sections = sections::split(&mut document.source(), document.layout()?.body);
    let found = sections.into_iter().find(|section| section.title == title);
    Ok(found.map(|section| section.content))
}

/// In a body of free form, any heading of the same or a higher level ends the section.
fn examples_span(text: &str, body: Span) -> Option<Span> {
    let headings = markdown::headings(text, body.clone()).into_iter();
    let mut major = headings.filter(|heading| heading.level <= 2);
    let heading = major.find(|heading| heading.title.eq_ignore_ascii_case(EXAMPLES))?;
    Some(heading.span.end..major.next().map_or(body.end, |next| next.span.start))
}

/// Replaces the text in `span`, and keeps the blank lines around it.
fn fill(document: &mut Document, span: Span, content: &str) {
    let old = &document.text()[span.clone()];
    let (length, end) = (trim_block(old).len(), span.start + old.trim_end().len());
    if length == 0 {
        append(document, span, content);
    } else {
        document.splice(end - length..end, content);
    }
}

fn add_section(document: &mut Document, title: &str, content: &str) {
    let whole = 0..document.text().len();
    append(document, whole, &format!("## {title}\n\n{content}"));
}

/// Adds a paragraph after the last text in `span`.
fn append(document: &mut Document, span: Span, paragraph: &str) {
    let end = span.start + document.text()[span].trim_end().len();
    document.splice(end..end, &format!("\n\n{paragraph}"));
}
