//! Prints how well fitted networks do.

use anyhow::Result;
use skills_core::tuning::Network;
use skills_core::{Candidate, Decision, Routing};

use crate::conversations;
use crate::costs::{KINDS, SHAPES};
use crate::libraries::{Library, Shape};
use crate::messages::Kind;
use crate::suite::{Group, Suite};
use crate::trials::Trial;

type Measure = fn(&Trial, &Decision) -> usize;

/// The columns of the shared scorers, and trivia as a second off-topic set.
const COLUMNS: [(&str, Kind, Measure); 7] = [
    ("top-1", Kind::Request, |trial, it| {
        meets(trial, it.ranked().iter().take(1))
    }),
    ("top-3", Kind::Request, |trial, it| {
        meets(trial, it.ranked().iter().take(3))
    }),
    ("found", Kind::Request, outcome),
    ("near", Kind::Near, outcome),
    ("off-topic", Kind::Chat, outcome),
    ("trivia", Kind::Trivia, outcome),
    ("per-msg", Kind::Request, |_, it| it.selected().len()),
];

/// `network` gives the one to use for the suite at some position.
pub(crate) fn print<'a>(
    title: &str,
    suites: &[Suite],
    trials: &[Vec<Trial>],
    network: impl Fn(usize) -> &'a Network,
) -> Result<()> {
    // The mean over some suites of the mean over their trials.
    let cell = |among: &[usize], shape, kind, measure: Measure| {
        let of_suite = |&at: &usize| {
            let group = trials[at]
                .iter()
                .filter(|it| (it.shape, it.kind) == (shape, kind));
            let decide = |it: &Trial| {
                Decision::new(
                    network(at).rank(it.evidence.clone()),
                    &[],
                    &Routing::default(),
                )
            };
            mean(group.map(|it| measure(it, &decide(it)) as f64))
        };
        mean(among.iter().filter_map(of_suite))
            .map_or(format!("{:>10}", "-"), |it| format!("{it:10.3}"))
    };
    let row = |label: &str, among: &[usize], shape| {
        println!(
            "{label:18}{}",
            COLUMNS
                .map(|(_, kind, measure)| cell(among, shape, kind, measure))
                .concat()
        );
    };
    let all = Vec::from_iter(0..suites.len());
    println!(
        "\n{title}\n{:18}{}",
        "",
        COLUMNS.map(|(name, ..)| format!("{name:>10}")).concat()
    );
    all.iter()
        .for_each(|&at| row(&suites[at].name, &[at], Shape::Whole));
    let group = |group| Vec::from_iter(all.iter().copied().filter(|&at| suites[at].group == group));
    for it in [Group::Everyday, Group::Abroad, Group::Technical] {
        row(&format!("{it:?}"), &group(it), Shape::Whole);
    }
    row("Technical, five", &group(Group::Technical), Shape::Five);
    row("With samples", &all, Shape::Sampled);
    let everyday = group(Group::Everyday);
    let [top_1, _, found, ..] =
        COLUMNS.map(|(.., measure)| cell(&everyday, Shape::Mixed, Kind::Untaught, measure));
    println!("{:18}{top_1}{:10}{found}", "Everyday, untaught", "");
    for (at, suite) in suites
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.conversations.is_empty())
    {
        let library = Library::whole(suite)?;
        let [covered, strays] =
            conversations::score(&suite.conversations, library.view(), network(at));
        println!("Conversations: covered {covered:.3}, strays {strays:.3}");
    }
    println!(
        "\n{:18}{}",
        "",
        SHAPES
            .map(|(shape, _)| format!("{:>10}", format!("{shape:?}")))
            .concat()
    );
    for (kind, _) in KINDS {
        let cells = SHAPES.map(|(shape, _)| cell(&all, shape, kind, outcome));
        println!("{:18}{}", format!("{kind:?}"), cells.concat());
    }
    Ok(())
}

/// 1 if every need is met; or for a message that needs nothing new, if it adds a skill.
fn outcome(trial: &Trial, decision: &Decision) -> usize {
    let selected = decision.selected();
    if trial.needs.is_empty() || trial.kind.is_follow_up() {
        selected
            .iter()
            .any(|it| !trial.held.contains(&it.skill))
            .into()
    } else {
        meets(trial, selected.iter())
    }
}

fn meets<'a>(trial: &Trial, skills: impl Iterator<Item = &'a Candidate> + Clone) -> usize {
    let is_met = |need: &Vec<_>| skills.clone().any(|it| need.contains(&it.skill));
    trial.needs.iter().all(is_met).into()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, total) = values.fold((0.0, 0.0), |(count, total), it| (count + 1.0, total + it));
    (count > 0.0).then_some(total / count)
}
