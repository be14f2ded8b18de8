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
    let mut header = Header { source, mapping };
    header.updated();
    Definition {
        name: header.name(input.path),
        title: header.title(),
        version: header.version(),
        tags: header.tags(),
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

struct Header<'a, 'b> {
    source: &'a mut SourceFile<'b>,
    mapping: &'a Mapping,
}

impl Header<'_, '_> {
    fn span(&self, key: &str) -> Span {
        self.mapping.span(key).unwrap_or(self.source.line_at(0))
    }

    fn limit(&mut self, key: &str, what: &str, text: &str, limit: usize) {
        check_length(self.source, self.span(key), what, text, limit);
    }

    fn violation(&mut self, key: &str, message: String, help: &str) {
        self.source.violation(self.span(key), message, help);
    }

    fn expected(&mut self, key: &str, example: &str) -> Option<String> {
        let text = keys::text(self.source, self.mapping, key);
        if text.is_none() {
            let help = format!("add `{key}: {example}` between two `---` lines at the top");
            self.violation(key, format!("the skill has no `{key}`"), &help);
        }
        text
    }

    fn name(&mut self, path: &str) -> String {
        let file = file_name(path);
        let from_file = || identifier(&file[..file.len() - ".skill.md".len()]);
        let name = self
            .expected("name", "meeting-minutes")
            .unwrap_or_else(from_file);
        self.limit("name", "`name`", &name, 50);
        let is_allowed = |(at, c): (usize, char)| {
            c.is_ascii_lowercase() || (at > 0 && (c.is_ascii_digit() || c == '-'))
        };
        if name.is_empty() || !name.char_indices().all(is_allowed) {
            let help = "start with a letter and use only a-z, 0-9 and `-`, as in `meeting-minutes`";
            self.source.error(
                self.span("name"),
                format!("the name `{name}` is not valid"),
                help,
            );
        }
        name
    }

    fn title(&mut self) -> String {
        let title = keys::text(self.source, self.mapping, "title").unwrap_or_else(|| {
            let help = "add `title: Meeting Minutes` between two `---` lines at the top";
            self.source
                .error(self.span("title"), "the skill has no `title`", help);
            String::new()
        });
        self.limit("title", "`title`", &title, 100);
        title
    }

    fn version(&mut self) -> String {
        let version = self.expected("version", "1.0.0").unwrap_or_default();
        if !version.is_empty() && semver::Version::parse(&version).is_err() {
            let message = format!("the version `{version}` is not semver");
            self.violation("version", message, "write three numbers, as in `1.0.0`");
        }
        version
    }

    fn tags(&mut self) -> Vec<String> {
        let tags = keys::list(self.mapping, "tags").unwrap_or_default();
        if tags.len() > MAX_TAGS {
            let count = tags.len();
            let message = format!("`tags` has {count} entries, over the limit of {MAX_TAGS}");
            self.violation("tags", message, "keep the most distinctive ones");
        }
        for tag in &tags {
            self.limit("tags", &format!("the tag `{tag}`"), tag, 30);
        }
        tags
    }

    fn updated(&mut self) {
        let updated = keys::text(self.source, self.mapping, "updated");
        if let Some(updated) = updated.filter(|text| !is_date(text)) {
            let message = format!("`updated` is not an ISO 8601 date with hyphens: `{updated}`");
            let help = "write `2026-01-31` or `2026-01-31T09:30:00Z`";
            self.violation("updated", message, help);
        }
    }
}

/// TOML's dates are ISO 8601's extended format, and their parser is a small crate.
fn is_date(text: &str) -> bool {
    text.parse::<Datetime>()
        .is_ok_and(|parsed| parsed.date.is_some())
}
