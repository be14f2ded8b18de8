//! What a skill asks of other hosts, and has no effect here.

use std::path::Path;

use super::frontmatter;
use crate::Diagnostic;
use crate::source::SourceFile;
use crate::yaml;

/// Other hosts' keys, and what happens here instead.
const KEYS: [(&[&str], &str); 6] = [
    (
        &["allowed-tools", "disallowed-tools"],
        "the application decides which tools the model has",
    ),
    (&["model", "effort"], "the application chooses the model"),
    (
        &["context", "agent", "background"],
        "the instructions join the current conversation",
    ),
    (
        &["hooks", "shell"],
        "loading or selecting a skill runs nothing",
    ),
    (
        &["paths", "globs", "always", "alwaysApply"],
        "the message selects skills, unless the application sets `always_on`",
    ),
    (&["arguments"], "named arguments are not filled in"),
];

/// A note for each kind of thing in the valid skill file `text` that other hosts act on and this
/// library does not. Notes are not part of a load's diagnostics, so they never fail a build.
pub fn unsupported_features(shown: &Path, text: &str) -> Vec<Diagnostic> {
    let mut source = SourceFile::new(shown, text);
    let Some(layout) = frontmatter::split(&mut source) else {
        return Vec::new();
    };
    let keys = layout.yaml.and_then(|span| yaml::parse(&mut source, span));
    // A load reports the parser's own warnings.
    source.diagnostics.clear();
    for entry in keys.unwrap_or_default().entries {
        if let Some((_, instead)) = KEYS.iter().find(|(keys, _)| keys.contains(&&*entry.key)) {
            let message = format!("`{}` has no effect here", entry.key);
            source.warn(entry.key_span, message, instead);
        }
    }
    let body = &text[layout.body.clone()];
    let inline = body.match_indices("!`").map(|(at, _)| at).find(|&at| {
        body[..at]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
    });
    if let Some(at) = inline.or_else(|| body.find("```!")) {
        let start = layout.body.start + at;
        let message = "a command written as !`command` is never run";
        let span = start..source.line_at(start).end;
        source.warn(span, message, "the model gets it as text");
    }
    source.diagnostics
}
