//! Explains a decision to the author of the skills.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use skills_middleware::{Likeness, Match, Reason, Snapshot};

use crate::output::BOLD;

/// The rows shown beyond those of the selected skills.
const UNSELECTED: usize = 3;
const WORDS: usize = 4;
/// What follows the apostrophe in "can't" or "we'll" is a term, but no word to a reader.
const CONTRACTIONS: [&str; 7] = ["d", "ll", "m", "re", "s", "t", "ve"];
const BAR: usize = 10;
const SELECTED: Style = AnsiColor::Green.on_default().bold();

struct Row<'a> {
    found: Match<'a>,
    is_selected: bool,
    reasons: Vec<Reason>,
}

pub(super) fn print(out: &mut impl Write, skills: &Snapshot, text: &str) -> io::Result<()> {
    let selection = skills.route(text);
    let names = selection.names();
    let others = selection
        .ranked()
        .filter(|found| !names.contains(&found.skill.name()));
    let row = |found| Row::new(found, &names, skills, text);
    let rows: Vec<_> = selection
        .iter()
        .chain(others.take(UNSELECTED))
        .map(row)
        .collect();
    if !rows.is_empty() {
        print_rows(out, &rows)?;
    }
    match rows.split_at(names.len()) {
        ([], []) if skills.routing().mentions_only => {
            writeln!(out, "Nothing is selected: no skill is named as $name.")
        }
        ([], []) => writeln!(
            out,
            "Nothing is selected: no skill has any word of the message."
        ),
        ([], [best, ..]) => writeln!(
            out,
            "Nothing is selected: {}",
            best.why_not(None, skills, text)
        ),
        ([best, ..], rest) => {
            writeln!(out, "Selected: {}.", names.join(", "))?;
            rest.first().map_or(Ok(()), |next| {
                writeln!(out, "Runner-up: {}", next.why_not(Some(best), skills, text))
            })
        }
    }
}

fn print_rows(out: &mut impl Write, rows: &[Row<'_>]) -> io::Result<()> {
    let width = rows
        .iter()
        .map(|row| row.found.skill.name().chars().count())
        .fold(5, usize::max);
    let top = rows
        .iter()
        .map(|row| row.found.score)
        .fold(f32::MIN_POSITIVE, f32::max);
    writeln!(
        out,
        "{BOLD}  {:width$}  score {:BAR$}  confidence  matched{BOLD:#}",
        "skill", ""
    )?;
    for row in rows {
        let Match {
            skill,
            score,
            confidence,
            ..
        } = row.found;
        let (mark, style) = if row.is_selected {
            ('✓', SELECTED)
        } else {
            (' ', Style::new())
        };
        let bar = "█".repeat((score / top * BAR as f32).ceil() as usize);
        let (name, matched) = (skill.name(), row.matched());
        writeln!(
            out,
            "{style}{mark} {name:width$}  {score:5.2} {bar:BAR$}  {confidence:10.2}{style:#}  {matched}"
        )?;
    }
    writeln!(out)
}

impl<'a> Row<'a> {
    fn new(found: Match<'a>, selected: &[&str], skills: &Snapshot, text: &str) -> Self {
        Self {
            found,
            is_selected: selected.contains(&found.skill.name()),
            reasons: skills.explain(text, found.skill),
        }
    }

    /// Such as `name: review; description: slow, query`.
    fn matched(&self) -> String {
        let mut parts = Vec::from_iter(self.found.mentioned.then(|| "mentioned".to_owned()));
        let trigger = self
            .reasons
            .iter()
            .find(|reason| reason.likeness == Likeness::Trigger);
        parts.extend(trigger.map(|trigger| format!("trigger: \"{}\"", trigger.words)));
        let mut words: Vec<_> = self.words().take(WORDS).collect();
        words.sort_by_key(|reason| reason.fields[0] as u8);
        for field in words.chunk_by(|a, b| a.fields[0] == b.fields[0]) {
            let spelt = field.iter().map(|reason| match reason.likeness {
                Likeness::Word => reason.words.clone(),
                _ => format!("~{}", reason.words),
            });
            parts.push(format!("{}: {}", field[0].fields[0], list(spelt)));
        }
        parts.join("; ")
    }

    fn words(&self) -> impl Iterator<Item = &Reason> {
        self.reasons
            .iter()
            .filter(|reason| !matches!(reason.likeness, Likeness::Pair | Likeness::Trigger))
            .filter(|reason| !CONTRACTIONS.contains(&reason.words.as_str()))
    }

    fn why_not(&self, winner: Option<&Self>, skills: &Snapshot, text: &str) -> String {
        let (name, confidence, routing) = (
            self.found.skill.name(),
            self.found.confidence,
            skills.routing(),
        );
        if confidence >= routing.min_confidence {
            return format!(
                "{name} is confident enough, but the limit is {} for a message.",
                routing.max_skills
            );
        }
        let mut why = format!(
            "{name} has a confidence of {confidence:.2}, and needs {:.2}.",
            routing.min_confidence
        );
        let lacking = skills.unmatched_words(text, self.found.skill);
        if let Some(lead) = winner.and_then(|winner| winner.lead_over(self)) {
            why += &lead;
        } else if !lacking.is_empty() {
            why += &format!(" It lacks: {}.", list(lacking.into_iter().take(2 * WORDS)));
        }
        why
    }

    /// The words that count for much more in this skill than in another.
    fn lead_over(&self, other: &Self) -> Option<String> {
        let elsewhere = |reason: &Reason| {
            other
                .words()
                .find(|it| it.words == reason.words)
                .map_or(0.0, |it| it.score)
        };
        let ahead = self
            .words()
            .filter(|reason| reason.score > elsewhere(reason) * 1.25);
        let words = list(ahead.take(WORDS).map(|reason| reason.words.clone()));
        (!words.is_empty())
            .then(|| format!(" {} is stronger on: {words}.", self.found.skill.name()))
    }
}

fn list(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(", ")
}
