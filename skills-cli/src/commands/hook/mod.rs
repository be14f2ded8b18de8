//! `skills hook`: skills for a coding agent, through the hook that it runs for each prompt.
//!
//! Hosts take exit code 2 as an order to block the prompt. So whatever goes wrong, this command
//! says so in its answer and exits with 0.

mod event;
mod session;
mod setup;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{self, PathBuf};
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, panic, thread};

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use serde_json::{Value, json};
use skills_middleware::{Skills, Snapshot};

use self::event::{Action, Event};
use self::session::Session;
use self::setup::Host;
use crate::injection::InjectArgs;
use crate::library::{Library, LibraryArgs};
use crate::output::print_json;
use crate::settings::Settings;

/// The longest that a prompt waits. Only the first load of a very large library comes near it.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// Shown once after each change to the library, since later calls use the cached index.
const SKIPPED: &str = "skills hook skipped an invalid skill; `skills check` on its folder says why";
const MAX_EVENT_BYTES: u64 = 64 << 20;

/// Answer a coding agent's prompt hook with the skills that the prompt needs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  skills hook --settings claude -d ~/team-skills   Print what to add to Claude Code's settings
  skills hook --settings codex
  skills hook --settings gemini

The agent then runs `skills hook` with an event on standard input. It never blocks a prompt.")]
pub(crate) struct Args {
    /// Print the settings that make this agent run the hook, with the other flags given here
    #[arg(long, value_name = "AGENT", value_enum)]
    settings: Option<Host>,

    #[command(flatten)]
    injection: InjectArgs,
}

pub(crate) fn run(args: Args, library: &LibraryArgs) -> Result<ExitCode> {
    if let Some(host) = args.settings {
        // A mistake in the flags shows now, and not at each prompt.
        let loaded = load(library)?;
        // Without `-d` or saved roots, the skills would be those of whichever folder the agent is in.
        let has_roots = library.names_roots(Settings::saved()?);
        let roots = if has_roots {
            Vec::new()
        } else {
            loaded.skills.roots().to_vec()
        };
        args.injection.injector(loaded)?;
        print_json(&host.settings(&roots)?)?;
        anstream::eprintln!("{}", host.advice());
        return Ok(ExitCode::SUCCESS);
    }
    thread::spawn(|| {
        thread::sleep(TIME_LIMIT);
        give_up(&format!(
            "no result within {} seconds",
            TIME_LIMIT.as_secs()
        ));
    });
    let answer = panic::catch_unwind(panic::AssertUnwindSafe(|| answer(&args, library)));
    match answer.unwrap_or_else(|_| Err(anyhow!("an internal error"))) {
        Ok(Some(answer)) => reply(&answer),
        Ok(None) => Ok(ExitCode::SUCCESS),
        Err(error) => give_up(&format!("{error:#}")),
    }
}

/// Ends the process as clap does, except that a mistake in a hook's flags blocks no prompt.
pub(crate) fn exit_on_usage_error(error: clap::Error, command: clap::Command) -> ! {
    let has = |word: &str| env::args_os().skip(1).any(|argument| argument == word);
    // A mistake before the subcommand keeps clap from finding it.
    let matches = command
        .ignore_errors(true)
        .try_get_matches()
        .unwrap_or_default();
    let is_hook = matches
        .subcommand_name()
        .map_or(has("hook"), |name| name == "hook");
    if error.use_stderr() && is_hook && !has("--settings") {
        let message = error.to_string();
        give_up(message.lines().next().unwrap_or_default());
    }
    error.exit()
}

fn answer(args: &Args, library: &LibraryArgs) -> Result<Option<Value>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_EVENT_BYTES).read_to_end(&mut bytes)?;
    let event = Event::parse(&bytes)?;
    let session = Session::new(&cache_folder()?, &event.session_id);
    match event.action() {
        Action::Nothing => Ok(None),
        Action::Forget => session.forget().map(|()| None),
        Action::Route(mut prompt) => {
            let library = load(library)?;
            let skipped = library.skills.diagnostics().iter().any(|it| it.is_error());
            let skills = library.skills.snapshot();
            // `/dev` is a command, and not a path, if a skill has that name.
            if event.command().and_then(|name| skills.get(name)).is_some() {
                return Ok(None);
            }
            let Some(injector) = args.injection.injector(library)? else {
                return Ok(None);
            };
            let (text, injection) =
                (injector.journal(session)).attachment(&mut prompt, event.max_bytes());
            let mut answer = Value::Null;
            if !text.is_empty() {
                answer["hookSpecificOutput"] =
                    json!({ "hookEventName": event.hook_event_name, "additionalContext": text });
            }
            let mut left_out = injection.left_out().iter().map(|it| &it.name);
            if let Some(name) = left_out.find(|name| is_in_archive(&skills, name)) {
                answer["systemMessage"] = format!(
                    "skills hook had no room for `{name}`; unpack its archive, so that the agent can read it"
                ).into();
            }
            if skipped {
                answer["systemMessage"] = SKIPPED.into();
            }
            Ok(Some(answer).filter(|answer| !answer.is_null()))
        }
    }
}

fn is_in_archive(skills: &Snapshot, name: &str) -> bool {
    let file = skills
        .get(name)
        .and_then(|it| Some(skills.root(it)?.join(it.path())));
    file.is_some_and(|file| !file.is_file())
}

/// One invalid skill must not cost the user all the others.
fn load(library: &LibraryArgs) -> Result<Library> {
    let saved = Settings::saved()?;
    let loader = library
        .or_own_folders(saved)
        .loader_over(saved)
        .skip_invalid(true);
    let mut roots = DefaultHasher::new();
    for root in loader.roots() {
        path::absolute(root)?.hash(&mut roots);
    }
    let file = cache_folder()?.join(format!("{:016x}.index", roots.finish()));
    Ok(Library {
        skills: Skills::load_with(loader.cache(file))?,
        is_watched: false,
    })
}

fn cache_folder() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().context("there is no home folder")?;
    Ok(folders.cache_dir().join("skills/hook"))
}

/// Lets the prompt go on without skills. Hosts show `systemMessage` to the user.
fn give_up(cause: &str) -> ! {
    reply(&json!({ "systemMessage": format!("skills hook added nothing: {cause}") }))
}

/// Standard output stays locked, so that the time limit cannot add a second answer.
fn reply(answer: &Value) -> ! {
    let mut out = io::stdout().lock();
    let _ = writeln!(out, "{answer}").and_then(|()| out.flush());
    process::exit(0)
}
