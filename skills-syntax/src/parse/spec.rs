//! The Agent Skills specification: errors in strict mode, and otherwise warnings.

use unicode_normalization::UnicodeNormalization;

use super::Input;
use super::frontmatter::Layout;
use crate::name;
use crate::source::{SourceFile, Span};
use crate::suggest::did_you_mean;
use crate::text::file_name;
use crate::yaml::{Entry, Mapping};

const UNKNOWN_KEY_HELP: &str = "if it is a note, a version or triggers, move it under `metadata`; otherwise do not use strict mode";
const KEYS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];
pub(crate) const MAX_NAME: usize = 64;
pub(crate) const MAX_DESCRIPTION: usize = 1024;
const LENGTHS: [(&str, usize); 3] = [
    ("name", MAX_NAME),
    ("description", MAX_DESCRIPTION),
    ("compatibility", 500),
];

/// Checks the frontmatter of a `SKILL.md`. `json` is the `skill.json` beside it.
pub(super) fn check(
    source: &mut SourceFile<'_>,
    input: &Input<'_>,
    layout: &Layout,
    keys: &Mapping,
    json: &Mapping,
) {
    if input.strict || json.get("name").is_none() {
        require(source, keys, "name", "the folder's name");
    }
    if input.strict || json.get("description").is_none() {
        require(source, keys, "description", "the first paragraph");
    }
    if let Some((name, span)) = keys.text("name").zip(keys.span("name")) {
        check_name(source, name.trim(), span, input.folder);
    }
    for (key, limit) in LENGTHS {
        let length = keys.text(key).map_or(0, |text| text.chars().count());
        if let Some(span) = keys.span(key).filter(|_| length > limit) {
            let message = format!(
                "`{key}` has {length} characters, over the specification's limit of {limit}"
            );
            source.violation(span, message, "shorten it: some hosts cut or refuse it");
        }
    }
    if input.strict {
        check_file_start(source, layout, input);
        keys.entries.iter().for_each(|it| check_type(source, it));
    }
}

fn require(source: &mut SourceFile<'_>, keys: &Mapping, key: &str, fallback: &str) {
    if keys.get(key).is_none() || keys.text(key).is_some_and(|text| text.trim().is_empty()) {
        let mut message = format!("the skill has no `{key}`");
        if !source.is_strict {
            message += &format!(", so {fallback} is used");
        }
        let help = format!("add `{key}: ...` between two `---` lines at the top");
        source.violation(source.line_at(0), message, help);
    }
}

fn check_name(source: &mut SourceFile<'_>, name: &str, span: Span, folder: &str) {
    if !name.is_empty() && !name::is_kebab_case(name) {
        let plain = name::identifier(&name.replace(['_', '.', '-'], " "));
        let message = format!("the name `{name}` is not lower-case words joined by hyphens");
        let help = format!("the Agent Skills specification asks for a name such as `{plain}`");
        source.violation(span, message, help);
    } else if !name.is_empty() && !folder.is_empty() && !name.nfkc().eq(folder.nfkc()) {
        let message = format!("the name `{name}` differs from its folder, `{folder}`");
        let help = "rename one of them: some hosts refuse such a skill";
        source.violation(span, message, help);
    }
}

fn check_file_start(source: &mut SourceFile<'_>, layout: &Layout, input: &Input<'_>) {
    let first = source.line_at(0);
    let is_late = source.text[first.clone()].trim_end() != "---";
    let mut report = |message, help| source.violation(first.clone(), message, help);
    if encoding_rs::Encoding::for_bom(input.bytes).is_some() {
        let help = "save it as UTF-8 without one";
        report("the file starts with a byte-order mark", help);
    }
    if layout.yaml.is_some() && is_late {
        let help = "start the file with its frontmatter";
        report("the first line is not `---`", help);
    }
    if !matches!(file_name(input.path), "SKILL.md" | "skill.md") {
        report("the file is not named `SKILL.md`", "rename it");
    }
}

fn check_type(source: &mut SourceFile<'_>, entry: &Entry) {
    let (key, span) = (&*entry.key, entry.key_span.clone());
    if !KEYS.contains(&key) {
        let help = did_you_mean(key, &KEYS).unwrap_or(UNKNOWN_KEY_HELP.to_owned());
        source.violation(span, format!("the specification has no key `{key}`"), help);
    } else if key != "metadata" {
        require_text(source, entry);
    } else if let Some(Mapping { entries }) = entry.node.as_mapping() {
        entries.iter().for_each(|it| require_text(source, it));
    } else if !entry.node.is_null() {
        let help = "write `key: value` lines below it, indented";
        source.violation(span, "`metadata` must be a mapping", help);
    }
}

fn require_text(source: &mut SourceFile<'_>, entry: &Entry) {
    if entry.node.as_str().is_none() {
        let message = format!("the specification allows only text for `{}`", entry.key);
        source.violation(entry.key_span.clone(), message, "write it as one string");
    }
}
