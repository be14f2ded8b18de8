//! The rules that hold between skills, and between roots.

use std::collections::HashMap;
use std::path::Path;

use skills_core::Definition;

use crate::shelf::Served;
use crate::tree::Root;
use crate::{Diagnostic, LeftOut, limits, parse};

/// What a pass over the roots has to say.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) left_out: Vec<LeftOut>,
    /// Whether there is an error that `skip-invalid` does not excuse.
    pub(crate) has_failed: bool,
}

impl Report {
    pub(crate) fn fail(&mut self, errors: impl IntoIterator<Item = Diagnostic>) {
        self.has_failed = true;
        self.diagnostics.extend(errors);
    }
}

/// One skill for each name: that of the first root which has it.
pub(crate) fn merge<'a>(
    roots: &[&Root],
    served: &'a [Served],
    report: &mut Report,
) -> Vec<&'a Definition> {
    let mut winners: HashMap<&str, &Definition> = HashMap::new();
    let mut skills = Vec::new();
    for skill in served.iter().flat_map(Served::values) {
        let winner = *winners.entry(&skill.name).or_insert(skill);
        if winner.root == skill.root {
            skills.push(winner);
            continue;
        }
        let first = roots[winner.root].shown(&winner.path);
        let message = format!(
            "`{}` is shadowed by `{}`, in an earlier root",
            skill.name,
            first.display()
        );
        let warning = Diagnostic::warning(roots[skill.root].shown(&skill.path), message);
        report
            .diagnostics
            .push(at_name(warning, skill).with_help("rename one of them to use both"));
    }
    skills
}

pub(crate) fn same_name(root: &Root, skill: &Definition, owner: &Definition) -> Diagnostic {
    let message = format!(
        "the name `{}` is already taken by `{}`",
        skill.name,
        root.shown(&owner.path).display()
    );
    at_name(Diagnostic::error(root.shown(&skill.path), message), skill)
        .with_help("rename one of them, or list one under `exclude` in skills.yaml")
}

fn at_name(diagnostic: Diagnostic, skill: &Definition) -> Diagnostic {
    let (at, line) = parse::lines(&skill.source)
        .find(|(_, line)| line.starts_with("name:"))
        .unwrap_or_default();
    diagnostic.at(&skill.source, at..at + line.len())
}

pub(crate) fn empty(root: &Path) -> Diagnostic {
    Diagnostic::error(
        root,
        format!("no skills were found in `{}`", root.display()),
    )
    .with_help("add a `<folder>/SKILL.md` or a `<name>.skill.md`")
}

/// Refuses a library that the index could not hold, before its files are read.
pub(crate) fn check_size(
    root: &Path,
    skills: usize,
    bytes: impl Iterator<Item = u64>,
) -> Result<(), Diagnostic> {
    if skills > limits::SKILLS {
        Err(too_large(
            root,
            "the library is over the limit of 250,000 skills",
        ))
    } else if bytes.fold(0, u64::saturating_add) > u64::from(u32::MAX) {
        Err(too_large(
            root,
            "the library's files are over the limit of 4 GiB",
        ))
    } else {
        Ok(())
    }
}

pub(crate) fn too_large(root: &Path, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(root, message)
        .with_help("split it, or list folders under `exclude` in skills.yaml")
}
