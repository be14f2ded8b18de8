//! Runs a root's `cases.jsonl`.

use std::collections::HashSet;
use std::io::ErrorKind;

use skills_core::{History, Index, Routing};
use skills_syntax::source::SourceFile;
use skills_syntax::{Diagnostic, suggest_skill};

use super::case::{Case, parse_all};
use super::samples::Samples;
use crate::roots::Root;
use crate::{files, limits};

/// An error for each case of a root that fails at the default settings, and a warning for each
/// that is also a sample.
pub(super) fn run(root: &Root, index: &Index, samples: &[&Samples]) -> Vec<Diagnostic> {
    let shown = root.shown(Case::FILE_NAME);
    let text = match root.file(Case::FILE_NAME).read_lossy(limits::CASES_BYTES) {
        Ok(text) => text,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Vec::new();
        }
        Err(error) => return vec![files::unreadable(&shown, &error)],
    };
    let mut source = SourceFile::new(&shown, &text);
    let taught = samples.iter().flat_map(|samples| samples.iter());
    let taught: HashSet<_> = taught.map(|sample| plain(&sample.text)).collect();
    for (mut case, span) in parse_all(&mut source, "case") {
        case.resolve_names(|name| index.view(None).get(name));
        if taught.contains(&plain(&case.query)) {
            let message = "this case is also a sample, so it does not test how routing generalises";
            source.warn(span.clone(), message, "word one of them differently");
        }
        if let Some((message, help)) = unknown_name(&case, index).or_else(|| failure(&case, index))
        {
            source.error(span, message, help);
        }
    }
    source.diagnostics
}

fn unknown_name(case: &Case, index: &Index) -> Option<(String, String)> {
    let is_unknown = |name: &&String| index.view(None).by_name(name).is_none();
    let name = case.wanted().chain(&case.forbid).find(is_unknown)?;
    let names: Vec<_> = index.skills().map(|skill| skill.name()).collect();
    let message = format!("this case names `{name}`, but no skill has that name");
    Some((message, suggest_skill(name, &names)))
}

fn failure(case: &Case, index: &Index) -> Option<(String, String)> {
    let (view, settings) = (index.view(None), Routing::default());
    let earlier = Vec::from_iter(case.earlier.iter().map(String::as_str));
    let held = view.held_after(&earlier, &settings);
    let history = History {
        earlier: &earlier,
        held: &held,
    };
    let decision = view.route_after(&case.query, history, &settings);
    let name = |id| index.skill(id).name();
    let selected = Vec::from_iter(decision.selected().iter().map(|it| name(it.skill)));
    let selected = case.outcome(&selected, &Vec::from_iter(held.into_iter().map(name)));
    if case.passes(&selected) {
        return None;
    }
    let got = match selected[..] {
        [] => "no skill".to_owned(),
        _ => format!("`{}`", selected.join("` and `")),
    };
    let expectation = case.expectation();
    let message = format!("this case expects {expectation}, but selects {got}");
    let is_missing = |name: &&String| !selected.contains(&name.as_str());
    let fix = match case.wanted().find(is_missing) {
        Some(name) => format!(
            "give `{name}` the request's words, in its description or triggers, or in samples"
        ),
        None => {
            "take the request's words out of the other skill, or add samples like it".to_owned()
        }
    };
    let help = format!("{fix}; `skills route` shows which words match");
    Some((message, help))
}

/// Without regard to case, spacing or punctuation.
fn plain(text: &str) -> String {
    text.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}
