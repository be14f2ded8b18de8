use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::error::ErrorKind;
use skills_build::IntoRoots;

use crate::output::BOLD;
use crate::settings::{self, Key, Settings, SettingsFile, name};

const EXAMPLES: &str = "\
Examples:
  skills config set roots ~/.claude/skills ./team-skills
  skills config set commands read-only
  skills config reset commands";

/// Show, set and reset the settings that persist across runs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print every setting; the default action
    Show,
    /// Print one setting's value
    Get { key: Key },
    /// Save a setting
    Set {
        key: Key,
        #[arg(required = true)]
        value: Vec<String>,
    },
    /// Return one setting, or all of them, to the default
    Reset { key: Option<Key> },
    /// Print where the settings are saved
    Path,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let mut out = anstream::stdout().lock();
    match args.action.unwrap_or(Action::Show) {
        Action::Show => show(&mut out)?,
        Action::Get { key } => writeln!(out, "{}", current(&checked_file()?, key))?,
        Action::Set { key, value } => set(key, value)?,
        Action::Reset { key: Some(key) } => SettingsFile::reset(&[key])?,
        Action::Reset { key: None } if SettingsFile::read().is_ok() => {
            SettingsFile::reset(Key::value_variants())?;
        }
        Action::Reset { key: None } => {
            let aside = SettingsFile::set_aside()?;
            anstream::eprintln!("the unreadable settings are kept in {}", aside.display());
        }
        Action::Path => writeln!(out, "{}", SettingsFile::path()?.display())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn show(out: &mut impl Write) -> Result<()> {
    let file = checked_file()?;
    for &key in Key::value_variants() {
        let origin = if file.words(key).is_some() {
            "saved"
        } else {
            "default"
        };
        let line = format!(
            "{BOLD}{:16}{BOLD:#}  {origin:7}  {}",
            name(key),
            current(&file, key)
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    for key in file.unknown_keys() {
        anstream::eprintln!("warning: the unknown setting {key:?} is kept, but has no effect");
    }
    Ok(())
}

fn checked_file() -> Result<SettingsFile> {
    let file = SettingsFile::read()?;
    file.settings()?;
    Ok(file)
}

fn current(file: &SettingsFile, key: Key) -> String {
    file.words(key)
        .map_or_else(|| key.default_value(), |words| words.join(";"))
}

fn set(key: Key, mut words: Vec<String>) -> Result<()> {
    if key == Key::Roots {
        words = anchored(&words)?;
    }
    let value = Settings::default()
        .accept(key, &words)
        .unwrap_or_else(|problem| {
            let message = format!("invalid value for `{}`: {problem}\n", name(key));
            clap::Error::raw(ErrorKind::InvalidValue, message).exit()
        });
    SettingsFile::set(key, value)
}

/// Saved roots must mean the same from every folder.
fn anchored(words: &[String]) -> Result<Vec<String>> {
    let roots = words.iter().flat_map(|word| word.as_str().into_roots());
    roots
        .map(|root| {
            let root = if settings::is_anchored(&root) {
                root
            } else {
                std::path::absolute(root)?
            };
            root.to_str()
                .map(str::to_owned)
                .context("a saved root must be valid UTF-8")
        })
        .collect()
}
