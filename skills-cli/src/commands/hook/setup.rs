//! The settings that make each coding agent run the hook.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use skills_middleware::Loader;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Host {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
}

impl Host {
    /// The hook gets `more_roots` beside the flags that were given.
    pub(super) fn settings(self, more_roots: &[PathBuf]) -> Result<Value> {
        let events: &[&str] = match self {
            Self::Claude | Self::Codex => &["UserPromptSubmit", "SessionStart"],
            Self::Gemini => &["BeforeAgent", "SessionStart", "PreCompress"],
        };
        let hook = json!([{ "hooks": [{ "type": "command", "command": command(more_roots)? }] }]);
        let hooks = events.iter().map(|&event| (event.to_owned(), hook.clone()));
        Ok(json!({ "hooks": Map::from_iter(hooks) }))
    }

    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Claude => "Add this to ~/.claude/settings.json.",
            Self::Codex => "Add this to ~/.codex/hooks.json, then approve it with /hooks in Codex.",
            Self::Gemini => "Add this to ~/.gemini/settings.json.",
        }
    }
}

/// This command line without `--settings`. An agent runs it from any folder, so paths are absolute.
fn command(more_roots: &[PathBuf]) -> Result<String> {
    let program = env::current_exe().context("cannot find this program's path")?;
    let mut words = vec![program.display().to_string()];
    let mut given = env::args().skip(1);
    while let Some(word) = given.next() {
        let (flag, value) = match (word.split_once('='), word.strip_prefix("-d")) {
            (Some((flag @ ("--settings" | "--dir"), value)), _) => (flag, Some(value)),
            (_, Some(value)) if !value.is_empty() => ("-d", Some(value.trim_start_matches('='))),
            _ => (word.as_str(), None),
        };
        let mut value = || value.map(str::to_owned).or_else(|| given.next());
        match flag {
            "--settings" => drop(value()),
            "-d" | "--dir" => {
                add_roots(
                    &mut words,
                    &Loader::new(value().unwrap_or_default().as_str()).roots(),
                )?;
            }
            _ => words.push(word),
        }
    }
    add_roots(&mut words, more_roots)?;
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}

fn add_roots(words: &mut Vec<String>, roots: &[PathBuf]) -> Result<()> {
    for root in roots {
        words.extend(["-d".into(), path::absolute(root)?.display().to_string()]);
    }
    Ok(())
}
