//! The frontmatter of a `<name>.skill.md`.

use skills_core::Definition;
use toml_datetime::Datetime;

use super::{Input, keys};
use crate::name::identifier;
use crate::source::{SourceFile, Span};
use crate::text::file_name;
use crate::yaml::Mapping;

const MAX_TAGS: usize = 10;

pub(super) fn parse(
    source: &mut SourceFile<'_>,
    input: &Input<'_>,
    mapping: &Mapping,
) -> Definition {
    let first_line = source.line_at(0);
    let place = |key| mapping.span(key).unwrap_or(first_line.clone());

    if let Some(updated) = keys::text(source, mapping, "updated").filter(|text| !is_date(text)) {
        let message = format!("`updated` is not an ISO 8601 date with hyphens: `{updated}`");
        let help = "write `2026-01-31` or `2026-01-31T09:30:00Z`";
        source.violation(place("updated"), message, help);
    }
    let file = file_name(input.path);
    let name = keys::text(source, mapping, "name").unwrap_or_else(|| {
        let help = how_to_add("name: meeting-minutes");
        source.violation(place("name"), "the skill has no `name`", help);
        identifier(&file[..file.len() - ".skill.md".len()])
    });
    check_name(source, place("name"), &name);
    let title = keys::text(source, mapping, "title").unwrap_or_default();
    if title.is_empty() {
        let help = how_to_add("title: Meeting Minutes");
        source.error(place("title"), "the skill has no `title`", help);
    }
    check_length(source, place("title"), "`title`", &title, 100);
    let version = keys::text(source, mapping, "version").unwrap_or_default();
    check_version(source, place("version"), &version);
    let tags = keys::list(mapping, "tags").unwrap_or_default();
    check_tags(source, place("tags"), &tags);
    Definition {
        name,
        title,
        version,
        tags,
        ..Definition::default()
    }
}

pub(super) fn check_length(
    source: &mut SourceFile<'_>,
    span: Span,
    what: &str,
    text: &str,
    limit: usize,
) {
    let length = text.chars().count();
    if length > limit {
        let help = "shorten it, or use the `<folder>/SKILL.md` format, which has no such limit";
        source.violation(
            span,
            format!("{what} has {length} characters, over the limit of {limit}"),
            help,
        );
    }
}

fn check_name(source: &mut SourceFile<'_>, span: Span, name: &str) {
    check_length(source, span.clone(), "`name`", name, 50);
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-');
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(is_allowed) {
        let help = "start with a letter and use only a-z, 0-9 and `-`, as in `meeting-minutes`";
        source.error(span, format!("the name `{name}` is not valid"), help);
    }
}

fn check_version(source: &mut SourceFile<'_>, span: Span, version: &str) {
    if version.is_empty() {
        let help = how_to_add("version: 1.0.0");
        source.violation(span, "the skill has no `version`", help);
    } else if semver::Version::parse(version).is_err() {
        let message = format!("the version `{version}` is not semver");
        source.violation(span, message, "write three numbers, as in `1.0.0`");
    }
}

fn check_tags(source: &mut SourceFile<'_>, span: Span, tags: &[String]) {
    let count = tags.len();
    if count > MAX_TAGS {
        let message = format!("`tags` has {count} entries, over the limit of {MAX_TAGS}");
        source.violation(span.clone(), message, "keep the most distinctive ones");
    }
    for tag in tags {
        check_length(source, span.clone(), &format!("the tag `{tag}`"), tag, 30);
    }
}

fn how_to_add(line: &str) -> String {
    format!("add `{line}` between two `---` lines at the top")
}

/// TOML's dates are ISO 8601's extended format, and their parser is a small crate.
fn is_date(text: &str) -> bool {
    text.parse::<Datetime>()
        .is_ok_and(|parsed| parsed.date.is_some())
}
