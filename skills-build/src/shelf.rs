//! One root's skills, as they were last read and as they are served.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use skills_core::Definition;

use crate::Diagnostic;
use crate::library::{self, Report};
use crate::read::{self, Outcome};
use crate::tree::{self, Found, Options, Root, Seen};

/// Skills by their path from the root.
pub(crate) type Served = BTreeMap<String, Arc<Definition>>;

/// What a caller asks of one pass, on top of each root's own options.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Policy {
    pub(crate) strict: bool,
    pub(crate) skip_invalid: bool,
    /// Whether an invalid file's last good version stands in for it.
    pub(crate) keep_last_good: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Shelf {
    pub(crate) root: Root,
    /// The last good version of each skill, those that another root shadows included.
    pub(crate) served: Served,
    options: Option<Options>,
    outcomes: BTreeMap<String, Arc<Outcome>>,
}

impl Shelf {
    pub(crate) fn new(root: Root) -> Self {
        Self {
            root,
            served: Served::new(),
            options: None,
            outcomes: BTreeMap::new(),
        }
    }

    /// Reads what has changed, and returns what this root should now serve.
    pub(crate) fn refresh(
        &mut self,
        policy: Policy,
        seen: &mut Seen,
        report: &mut Report,
    ) -> Served {
        match Options::read(&self.root, seen) {
            Ok(options) => self.options = Some(options),
            Err(errors) => report.fail(errors),
        }
        // With no good options yet the walk still finds what to watch and report, but it may find
        // skills that are meant to be excluded.
        let options = self.options.clone().unwrap_or_default();
        let mut tree = match tree::discover(
            &self.root,
            &options,
            &|path| self.served.contains_key(path),
            seen,
        ) {
            Ok(tree) => tree,
            Err(error) => {
                report.fail([error]);
                return self.served.clone();
            }
        };
        self.read(tree.skills, policy.strict || options.strict);
        report.left_out.append(&mut tree.left_out);
        let mut diagnostics = tree.diagnostics;
        self.collect(&mut diagnostics, report);
        let last_good = if policy.keep_last_good {
            &self.served
        } else {
            &Served::new()
        };
        let served = self.choose(
            last_good,
            &tree.unreadable,
            options.deny_warnings,
            &mut diagnostics,
        );
        report.has_failed |= tree.unreadable == [""];
        self.report(diagnostics, policy, report);
        if self.options.is_some() {
            served
        } else {
            self.served.clone()
        }
    }

    /// Adds problems to `report` as this root's options would have them.
    pub(crate) fn report(
        &self,
        mut diagnostics: Vec<Diagnostic>,
        policy: Policy,
        report: &mut Report,
    ) {
        let options = self.options.as_ref();
        if options.is_some_and(|options| options.deny_warnings) {
            diagnostics.iter_mut().for_each(Diagnostic::deny);
        }
        let may_skip = policy.skip_invalid || options.is_some_and(|options| options.skip_invalid);
        report.has_failed |= !may_skip && diagnostics.iter().any(Diagnostic::is_error);
        report.diagnostics.append(&mut diagnostics);
    }

    fn read(&mut self, skills: Vec<Found>, strict: bool) {
        let mut previous = std::mem::take(&mut self.outcomes);
        let mut changed = Vec::new();
        for found in skills {
            // A failure may have been the disk's and not the file's, so it is always tried again.
            match previous.remove_entry(&found.file.path) {
                Some((path, old))
                    if old.found == found && old.strict == strict && old.definition.is_some() =>
                {
                    self.outcomes.insert(path, old);
                }
                _ => changed.push(found),
            }
        }
        let outcomes = read::all(&self.root, changed, strict).into_iter();
        self.outcomes
            .extend(outcomes.map(|outcome| (outcome.found.file.path.clone(), Arc::new(outcome))));
    }

    fn collect(&self, diagnostics: &mut Vec<Diagnostic>, report: &mut Report) {
        for (path, outcome) in &self.outcomes {
            diagnostics.extend_from_slice(&outcome.diagnostics);
            let folder = &path[..path.len() - tree::file_name(path).len()];
            let left_out = outcome
                .left_out()
                .map(|(path, reason)| self.root.left_out(&format!("{folder}{path}"), reason));
            report.left_out.extend(left_out);
        }
    }

    /// The valid skills with one skill to a name, and last good versions in place of the others.
    fn choose(
        &self,
        last_good: &Served,
        unreadable: &[String],
        deny_warnings: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Served {
        let is_accepted =
            |outcome: &&Arc<Outcome>| !deny_warnings || outcome.diagnostics.is_empty();
        let valid = |path: &str| {
            self.outcomes
                .get(path)
                .filter(is_accepted)?
                .definition
                .as_ref()
        };
        let is_still_there = |path: &str| {
            self.outcomes.contains_key(path)
                || unreadable
                    .iter()
                    .any(|folder| tree::is_within(path, folder))
        };
        let mut owners: HashMap<&str, &Arc<Definition>> = HashMap::new();
        // A skill keeps its name, so an edit elsewhere that takes the name is the one at fault.
        for (path, old) in last_good.iter().filter(|(path, _)| is_still_there(path)) {
            let current = valid(path).unwrap_or(old);
            if current.name == old.name {
                owners.insert(&current.name, current);
            }
        }
        let mut refused = Vec::new();
        for skill in self.outcomes.keys().filter_map(|path| valid(path)) {
            let owner = *owners.entry(&skill.name).or_insert(skill);
            if owner.path != skill.path {
                diagnostics.push(library::same_name(&self.root, skill, owner));
                refused.extend(last_good.get(&skill.path));
            }
        }
        for old in refused {
            owners.entry(&old.name).or_insert(old);
        }
        owners
            .into_values()
            .map(|skill| (skill.path.clone(), Arc::clone(skill)))
            .collect()
    }
}
