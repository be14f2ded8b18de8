//! The paths that Markdown files name outside a skill's folder.

use skills_core::Definition;
use skills_syntax::path_like_words;
use skills_syntax::source::{Span, decode_lossy};
use skills_syntax::text::{file_name, lines};

use crate::files::paths::{self, is_markdown};

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(super) written: String,
    /// From the root. `None` if it leaves the root.
    pub(super) path: Option<String>,
    /// Where it is, if it is in the skill's own file.
    pub(super) span: Option<Span>,
}

impl Reference {
    fn new(from: &str, written: &str, span: Option<Span>) -> Self {
        Self {
            written: written.to_owned(),
            path: paths::resolve(from, written),
            span,
        }
    }
}

/// The paths with `../` in a skill's own file and in its Markdown files.
pub(crate) fn in_skill(skill: &Definition) -> Vec<Reference> {
    let mut references = Vec::new();
    let mut scan = |from: &str, text: &str| {
        if !text.contains("../") {
            return;
        }
        for (start, line) in lines(text).filter(|(_, line)| line.contains("../")) {
            let mut words = path_like_words(line).peekable();
            while let Some((word, span)) = words.next() {
                // Anything before it is a placeholder for the skill's folder.
                let Some(at) = word.find("../") else { continue };
                let mut add = |written: &str, end: usize| {
                    let span = (from == skill.path).then_some(start + span.start..start + end);
                    references.push(Reference::new(from, written, span));
                };
                add(&word[at..], span.end);
                // A name with spaces, as in `../Brand Guide.md`, goes on to the word with its extension.
                if let Some((_, next)) = words.peek().filter(|_| !file_name(&word).contains('.')) {
                    add(&[&word[at..], &line[span.end..next.end]].concat(), next.end);
                }
            }
        }
    };
    scan(&skill.path, &skill.source);
    for file in skill.files.iter().filter(|file| is_markdown(&file.path)) {
        let path = paths::beside(&skill.path, &file.path);
        scan(&path, &decode_lossy(&file.bytes));
    }
    references
}

/// The files that the shared file at `path` names, if it is Markdown.
pub(super) fn in_shared_file(path: &str, bytes: &[u8]) -> Vec<Reference> {
    if !is_markdown(path) {
        return Vec::new();
    }
    let text = decode_lossy(bytes);
    let files = path_like_words(&text).filter(|(word, _)| file_name(word).contains('.'));
    files
        .map(|(word, _)| Reference::new(path, &word, None))
        .collect()
}
