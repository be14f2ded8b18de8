mod print;
mod should_trigger;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;
use skills_build::{Case, Measures};
use skills_middleware::{Selection, Skills, Snapshot};

use crate::library::LibraryArgs;
use crate::output::print_json;
use crate::routing::RoutingArgs;

const CONFIDENCES: [f32; 7] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8];

const FORMAT: &str = r#"Each line of the file is a message and the skills that are right for it, any one of which will do:
  {"query": "why is this query slow", "expect": ["sql-tuning"]}
  {"query": "my cat is sick", "expect": []}

A line may also have "earlier" messages, skills that it must all "require", and skills to "forbid".

Misses are reported, and are not a failure. To make them one, keep the cases in cases.jsonl in the
skills directory: the build and `skills check` run that file."#;

/// Score routing on a file of cases, and show the misses
#[derive(clap::Args)]
#[command(after_help = FORMAT)]
pub(crate) struct Args {
    /// The file of cases [default: cases.jsonl in the first skills directory]
    cases: Option<PathBuf>,
    /// The skill that a file of {query, should_trigger} is about [default: the one whose folder it is in]
    #[arg(long, value_name = "NAME")]
    skill: Option<String>,
    /// Print JSON, with every miss
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    routing: RoutingArgs,
}

#[derive(Serialize)]
struct Evaluation {
    cases: usize,
    #[serde(flatten)]
    rates: Rates,
    misses: Vec<Miss>,
    /// The commonest first.
    confusions: Vec<Confusion>,
    /// What other minimum confidences would give.
    thresholds: Vec<Rates>,
    /// Names that cases expect and the library lacks.
    unknown_skills: Vec<String>,
}

#[derive(Serialize)]
struct Rates {
    min_confidence: f32,
    top_1: Option<f64>,
    top_3: Option<f64>,
    found: Option<f64>,
    false_alarms: Option<f64>,
    per_message: Option<f64>,
}

#[derive(Serialize)]
struct Miss {
    line: usize,
    query: String,
    expect: Vec<String>,
    /// In words, with the skills that it requires and forbids.
    expectation: String,
    selected: Vec<String>,
    /// The place of the first right skill among the ten best, from 1.
    rank: Option<usize>,
}

/// A skill that ranks first where another is expected.
#[derive(Serialize)]
struct Confusion {
    expected: String,
    first: String,
    count: usize,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let skills = args.routing.apply(library.load()?)?;
    let path = args
        .cases
        .unwrap_or_else(|| skills.roots()[0].join(Case::FILE_NAME));
    ensure!(
        !matches!(path.try_exists(), Ok(false)),
        "{} does not exist. Create it, with one case a line.\n\n{FORMAT}",
        path.display()
    );
    let cases = match should_trigger::read(&path, args.skill.as_deref(), &skills.snapshot())? {
        Some(cases) => cases,
        None => {
            ensure!(
                args.skill.is_none(),
                "--skill is only for a file of `should_trigger` entries"
            );
            read_cases(&path, &skills.snapshot())?
        }
    };
    let unknown_keys: BTreeSet<_> = cases.iter().flat_map(|case| &case.unknown_keys).collect();
    for key in unknown_keys {
        anstream::eprintln!("warning: the key {key:?} has no effect");
    }
    ensure!(!cases.is_empty(), "{} has no cases", path.display());
    let evaluation = Evaluation::new(&skills, &cases);
    if args.json {
        print_json(&evaluation)?;
    } else {
        evaluation.print(&mut anstream::stdout().lock())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The cases of a file, with each skill under its own name.
pub(super) fn read_cases(path: &Path, skills: &Snapshot) -> Result<Vec<Case>> {
    let mut cases = Case::read(path)?;
    for case in &mut cases {
        case.resolve_names(|name| skills.get(name));
    }
    Ok(cases)
}

impl Evaluation {
    fn new(skills: &Skills, cases: &[Case]) -> Self {
        let snapshot = skills.snapshot();
        let (mut misses, mut confusions) = (Vec::new(), BTreeMap::new());
        let mut measures = Measures::default();
        let mut thresholds = CONFIDENCES.map(|confidence| (confidence, Measures::default()));
        for case in cases {
            let selection = route(&snapshot, case);
            let (ranked, selected) = record(&mut measures, case, &selection);
            let rank = ranked.iter().position(|name| case.is_among(&[name]));
            if let (Some(expected), Some(&first)) = (case.wanted().next(), ranked.first())
                && rank != Some(0)
            {
                *confusions.entry((expected, first.to_owned())).or_insert(0) += 1;
            }
            if !case.passes(&selected) {
                misses.push(Miss {
                    line: case.line,
                    query: case.query.clone(),
                    expect: case.expect.clone(),
                    expectation: case.expectation().replace('`', ""),
                    selected: selected.into_iter().map(str::to_owned).collect(),
                    rank: rank.map(|at| at + 1),
                });
            }
            for (confidence, measures) in &mut thresholds {
                // The minimum decides which skills earlier messages leave, and so changes the ranking.
                let selection = if case.earlier.is_empty() {
                    selection.clone().with_min_confidence(*confidence)
                } else {
                    route(&skills.clone().min_confidence(*confidence).snapshot(), case)
                };
                record(measures, case, &selection);
            }
        }
        let confusion = |((expected, first), count): ((&String, _), _)| Confusion {
            expected: expected.clone(),
            first,
            count,
        };
        let mut confusions = Vec::from_iter(confusions.into_iter().map(confusion));
        confusions.sort_by_key(|confusion| Reverse(confusion.count));
        Self {
            cases: cases.len(),
            rates: Rates::new(snapshot.routing().min_confidence, measures),
            misses,
            confusions,
            thresholds: thresholds
                .map(|(at, measures)| Rates::new(at, measures))
                .into(),
            unknown_skills: unknown_skills(&snapshot, cases),
        }
    }
}

impl Rates {
    fn new(min_confidence: f32, measures: Measures) -> Self {
        Self {
            min_confidence,
            top_1: measures.top_1(),
            top_3: measures.top_3(),
            found: measures.found(),
            false_alarms: measures.false_alarms(),
            per_message: measures.per_message(),
        }
    }
}

pub(super) fn count(skills: &Snapshot, cases: &[Case]) -> Measures {
    let mut measures = Measures::default();
    for case in cases {
        record(&mut measures, case, &route(skills, case));
    }
    measures
}

fn route(skills: &Snapshot, case: &Case) -> Selection {
    let earlier = Vec::from_iter(case.earlier.iter().map(String::as_str));
    skills.route_after(&earlier, &case.query)
}

/// Counts a case, and returns the names that were ranked and selected for it.
fn record<'a>(
    measures: &mut Measures,
    case: &Case,
    selection: &'a Selection,
) -> (Vec<&'a str>, Vec<&'a str>) {
    let ranked = Vec::from_iter(selection.ranked().map(|found| found.skill.name()));
    let selected = case.outcome(&selection.names(), &selection.held());
    measures.record(case, &ranked, &selected);
    (ranked, selected)
}

fn unknown_skills(skills: &Snapshot, cases: &[Case]) -> Vec<String> {
    let expected = cases
        .iter()
        .flat_map(|case| case.wanted().chain(&case.forbid));
    let is_unknown = |name: &&String| skills.by_name(name).is_none();
    let mut unknown: Vec<_> = expected.filter(is_unknown).cloned().collect();
    unknown.sort();
    unknown.dedup();
    unknown
}
