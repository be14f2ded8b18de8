//! What skills need from their Markdown. Every span is relative to the text given.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::source::Span;
use crate::text::unwrap_lines;

/// A `#` heading that is not inside a code fence, a list or a quote.
pub(crate) struct Heading {
    /// Its line, without the end.
    pub(crate) span: Span,
    pub(crate) level: usize,
    pub(crate) title: String,
}

/// The top-level blocks of `text`.
fn blocks(text: &str) -> impl Iterator<Item = (Tag<'_>, Span)> {
    let mut depth = 0;
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    events.filter_map(move |(event, span)| {
        match event {
            Event::Start(tag) => {
                depth += 1;
                return (depth == 1).then_some((tag, span));
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
        None
    })
}

/// The headings in the part `body` of a file's `text`, placed in the whole text.
pub(crate) fn headings(text: &str, body: Span) -> Vec<Heading> {
    // To Markdown, a heading right below `</example>` is part of the HTML; to its author it is not.
    // So tags, but not comments, become plain text of the same length.
    let without_html = text[body.clone()].replace('<', "_").replace("_!--", "<!--");
    let heading = |(tag, span): (Tag<'_>, Span)| {
        let Tag::Heading { level, .. } = tag else {
            return None;
        };
        let start = body.start + span.start;
        let line = text[start..body.start + span.end].trim_end();
        let title = line
            .strip_prefix('#')?
            .trim_matches(['#', '*', ':', ' ', '\t']);
        Some(Heading {
            span: start..start + line.len(),
            level: level as usize,
            title: title.to_owned(),
        })
    };
    blocks(&without_html).filter_map(heading).collect()
}

/// The first run of prose, past any headings, comments, badges, tables and code.
pub(super) fn first_paragraph(body: &str) -> Option<String> {
    let body = skip_comments(body);
    let prose = |(tag, span): (Tag<'_>, Span)| {
        let is_prose = matches!(tag, Tag::Paragraph | Tag::BlockQuote(_) | Tag::List(_));
        let text = &body[span];
        let is_badge = text.trim_start_matches('[').starts_with("![");
        (is_prose && !is_badge).then(|| unwrap_lines(&format!("\n{text}").replace("\n>", "\n")))
    };
    blocks(body).find_map(prose).filter(|text| !text.is_empty())
}

/// What a list of phrases is made of.
pub(super) enum Block {
    /// An item's text, on one line.
    Item(String),
    /// A paragraph or code outside the list.
    Other,
}

/// The items of the lists in `text`, at any depth, and the text between the lists.
pub(super) fn list_blocks(text: &str) -> Vec<(Block, Span)> {
    let mut blocks = Vec::new();
    let mut depth = 0;
    for (event, span) in Parser::new(text).into_offset_iter() {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::Item), _) => {
                depth += 1;
                blocks.push((Block::Item(String::new()), span));
            }
            (Event::End(TagEnd::Item), _) => depth -= 1,
            (Event::Start(Tag::Paragraph | Tag::CodeBlock(_)), _) if depth == 0 => {
                blocks.push((Block::Other, span))
            }
            (event, Some((Block::Item(item), _))) if depth > 0 => match event {
                Event::Text(words) | Event::Code(words) => item.push_str(&words),
                Event::InlineHtml(tag) | Event::Html(tag) if !tag.starts_with("<!--") => {
                    item.push_str(&tag)
                }
                Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => {
                    item.push(' ')
                }
                _ => {}
            },
            _ => {}
        }
    }
    blocks
}

/// The destination of each link and image.
pub(super) fn links(text: &str) -> impl Iterator<Item = (String, Span)> {
    Parser::new(text)
        .into_offset_iter()
        .filter_map(|(event, span)| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some((dest_url.into_string(), span))
            }
            _ => None,
        })
}

/// What follows the blank space and comments at the start of `text`.
pub(super) fn skip_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(after) =
        after_comment(rest, "<!--", "-->").or_else(|| after_comment(rest, "/*", "*/"))
    {
        rest = after.trim_start();
    }
    rest
}

fn after_comment<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.strip_prefix(open)?.split_once(close)?.1)
}
