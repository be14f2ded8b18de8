//! `skills learn`: a model writes the sample messages that teach the router.

mod file;
mod filter;
mod request;
mod retry;

use std::collections::VecDeque;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use skills_build::{Case, Measures};
use skills_middleware::Snapshot;
use tokio::runtime;
use tokio::task::JoinSet;

use self::file::SamplesFile;
use self::filter::SampleFilter;
use self::request::SampleRequest;
use super::eval;
use crate::chat::ChatServer;
use crate::library::LibraryArgs;

/// Have a model write sample messages that teach the router, in samples.jsonl
#[derive(clap::Args)]
#[command(after_help = "Examples:
  skills learn --upstream http://localhost:11434 --model llama3.2
  SKILLS_API_KEY=... skills learn --upstream https://api.openai.com/v1 --model NAME --languages de,es

Only skills that have no samples or have changed are asked about, so a run that was stopped goes on
where it was. Lines that people wrote are kept. The server is sent each skill's description and the
start of its instructions.")]
pub(crate) struct Args {
    /// An OpenAI-compatible server. Its key, if it needs one, is read from SKILLS_API_KEY
    #[arg(long, value_name = "URL")]
    upstream: String,
    /// The model that writes
    #[arg(long, value_name = "NAME")]
    model: String,
    /// Also write samples in these languages, such as de,es
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = request::language)]
    languages: Vec<String>,
    /// How many samples to ask for, for each skill and language
    #[arg(long, value_name = "COUNT", default_value_t = 20, value_parser = value_parser!(u8).range(1..=50))]
    count: u8,
    /// How many requests to have open at once
    #[arg(long, value_name = "COUNT", default_value_t = 4, value_parser = value_parser!(u8).range(1..))]
    jobs: u8,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    let server = ChatServer::new(&args.upstream).context("invalid --upstream")?;
    let skills = library.load_to_write()?.skills;
    let (root, before) = (&skills.roots()[0], skills.snapshot());
    ensure!(
        root.is_dir(),
        "{} is an archive: put a directory for the samples before it, with another -d",
        root.display()
    );
    let cases = cases_in(root, &before)?;
    let file = SamplesFile::in_root(root)?;
    let written = file.read()?;
    let mut languages = written.languages();
    languages.extend(args.languages.iter().cloned());
    let mut requests = SampleRequest::all(&before, &languages);
    // In a language that is not in `--languages`, only the skills that have samples get new ones.
    let is_asked_for = |it: &SampleRequest| {
        it.language
            .as_ref()
            .is_none_or(|code| args.languages.contains(code))
    };
    requests.retain(|request| is_asked_for(request) || written.has_any_version(request));
    for root in skills.roots().iter().filter(|root| root.is_dir()) {
        let samples = SamplesFile::to_read(root).read()?;
        requests.retain(|request| !samples.has(request));
    }
    let total = requests.len();
    if total == 0 {
        anstream::println!("Every skill has its samples already.");
        return Ok(ExitCode::SUCCESS);
    }

    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let (added, skipped) =
        runtime.block_on(learn(&args, &server, requests, &before, &cases, &file))?;
    ensure!(skipped < total, "the model wrote no usable sample");
    anstream::println!("Added {added} samples to {}.", file.path().display());
    if skipped > 0 {
        anstream::println!(
            "Skipped {skipped} of {total} requests; run the command again to retry them."
        );
    }
    if cases.is_empty() {
        anstream::println!("Add a {} to see what they gain.", Case::FILE_NAME);
    } else {
        let after = library.load_to_write()?.skills.snapshot();
        print_scores(&eval::count(&before, &cases), &eval::count(&after, &cases));
    }
    Ok(ExitCode::SUCCESS)
}

/// Saves each answer as it arrives. Returns how many samples were added, and how many requests had
/// none.
async fn learn(
    args: &Args,
    server: &ChatServer,
    mut requests: VecDeque<SampleRequest>,
    skills: &Snapshot,
    cases: &[Case],
    file: &SamplesFile,
) -> Result<(usize, usize)> {
    let (total, mut open) = (requests.len(), JoinSet::new());
    let (mut added, mut skipped) = (0, 0);
    for done in 1..=total {
        while open.len() < args.jobs.into()
            && let Some(request) = requests.pop_front()
        {
            let body = request.body(skills, &args.model, args.count);
            let answer = retry::post(server.clone(), body);
            open.spawn(async { (request, answer.await) });
        }
        let (request, answer) = open.join_next().await.context("a request was lost")??;
        let mut samples = file.read()?;
        samples.remove_outdated(&request);
        let mut filter = SampleFilter::new(skills, &samples, cases);
        let messages = answer?.and_then(|answer| filter.useful(&request, &answer, args.count));
        match messages {
            Ok(messages) => {
                samples.add(&request, &args.model, &messages);
                file.write(&samples)?;
                added += messages.len();
                anstream::eprintln!("[{done}/{total}] {request}: {} samples", messages.len());
            }
            Err(cause) => {
                skipped += 1;
                anstream::eprintln!("[{done}/{total}] {request}: skipped, because {cause}");
            }
        }
    }
    Ok((added, skipped))
}

fn cases_in(root: &Path, skills: &Snapshot) -> Result<Vec<Case>> {
    let path = root.join(Case::FILE_NAME);
    Ok(if path.exists() {
        eval::read_cases(&path, skills)?
    } else {
        Vec::new()
    })
}

fn print_scores(before: &Measures, after: &Measures) {
    anstream::println!("\ncases         before  after");
    let rates = |it: &Measures| [it.top_1(), it.found(), it.false_alarms()];
    let rows = ["top-1", "found", "false alarms"].into_iter();
    for ((name, before), after) in rows.zip(rates(before)).zip(rates(after)) {
        if let (Some(before), Some(after)) = (before, after) {
            anstream::println!("{name:12}  {before:6.2}  {after:5.2}");
        }
    }
}
