use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use skills_middleware::Selection;

use crate::library::LibraryArgs;
use crate::output::print_json;

/// Show which skills a message selects
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The user's message
    #[arg(required_unless_present = "jsonl")]
    text: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Answer each input line {"query": …} with one line of JSON
    #[arg(long, conflicts_with_all = ["text", "json"])]
    jsonl: bool,
}

#[derive(Deserialize)]
struct Request {
    query: String,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let skills = library.load()?;
    let mut out = io::stdout();
    match args.text {
        Some(text) if args.json => print_json(&answer(&skills.route(&text)))?,
        Some(text) => writeln!(out, "{}", skills.route(&text).names().join("\n"))?,
        None => {
            for (number, line) in (1..).zip(io::stdin().lock().lines()) {
                let Request { query } = serde_json::from_str(&line?)
                    .with_context(|| format!("line {number} is not {{\"query\": \"…\"}}"))?;
                writeln!(out, "{}", answer(&skills.route(&query)))?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(selection: &Selection) -> Value {
    let ranked = selection.ranked().map(|found| {
        json!({"name": found.skill.name(), "score": found.score, "confidence": found.confidence})
    });
    json!({"selected": selection.names(), "ranked": ranked.collect::<Vec<_>>()})
}
