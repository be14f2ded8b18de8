//! A root's `samples.jsonl`: messages that teach the router.

use std::collections::HashSet;
use std::path::PathBuf;

use skills_core::{Index, Sample};
use skills_syntax::source::{SourceFile, Span};
use skills_syntax::{Diagnostic, suggest_skill};

use super::case;

#[derive(Default)]
pub(crate) struct Samples {
    shown: PathBuf,
    text: String,
    lines: Vec<(Sample, Span)>,
}

impl Samples {
    /// The valid lines of a file, and what is wrong with the others.
    pub(crate) fn parse(shown: PathBuf, text: String) -> (Self, Vec<Diagnostic>) {
        let (mut source, mut lines) = (SourceFile::new(&shown, &text), Vec::new());
        for (case, span) in case::parse_all(&mut source, "sample") {
            if case.earlier.is_empty() && case.forbid.is_empty() {
                let (text, mut skills) = (case.query, case.expect);
                skills.extend(case.require);
                lines.push((Sample { text, skills }, span));
            } else {
                let message = "a sample cannot have `earlier` or `forbid`, so this one is not used";
                source.warn(span, message, "move it to `cases.jsonl`");
            }
        }
        let diagnostics = source.diagnostics;
        (Self { shown, text, lines }, diagnostics)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Sample> {
        self.lines.iter().map(|(sample, _)| sample)
    }

    /// A warning at the first line of each skill that `index` lacks.
    pub(crate) fn unknown_skills(&self, index: &Index) -> Vec<Diagnostic> {
        let (mut source, mut seen) = (SourceFile::new(&self.shown, &self.text), HashSet::new());
        for (sample, span) in &self.lines {
            for name in &sample.skills {
                if seen.insert(name) && index.view(None).by_full_name(name).is_none() {
                    let names = Vec::from_iter(index.skills().map(|skill| skill.name()));
                    let message =
                        format!("the samples for `{name}` are not used: no skill has that name");
                    source.warn(span.clone(), message, suggest_skill(name, &names));
                }
            }
        }
        source.diagnostics
    }
}
