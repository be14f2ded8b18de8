//! Adds the call to `embed` to a build script.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};

use super::Planned;

/// The script at `path`, new or not, with a call that embeds `roots` (a Rust expression).
pub(super) fn embedding(path: PathBuf, roots: &str) -> Result<Planned> {
    let call = format!("skills_build::embed({roots});");
    let old = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let content = format!("fn main() {{\n    {call}\n}}\n").into();
            return Ok(Planned { path, content });
        }
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let is_call = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        code.contains(&format!("embed({roots})"))
    };
    if old.lines().any(is_call) {
        return Ok(Planned {
            path,
            content: old.into(),
        });
    }

    let body = main_body(&old).with_context(|| {
        let path = path.display();
        format!("cannot tell where `main` starts in {path}: add `{call}` to it and run this again")
    })?;
    let mut added = format!("\n    {call}");
    // Cargo reruns a script on any change in the package until the script names what to watch,
    // which `embed` does. Only the author knows what the rest of the script reads.
    let names_inputs = old.contains("rerun-if-") || old.contains("skills_build::embed");
    if !names_inputs && !old[body..].trim_start().starts_with('}') {
        added += "\n    // Name this script's other inputs too: println!(\"cargo::rerun-if-changed=PATH\");";
        anstream::eprintln!(
            "note: Cargo now reruns {} only for the inputs that it names; see the comment there",
            path.display()
        );
    }
    if !old[body..].starts_with(['\r', '\n']) {
        added.push('\n');
    }
    let new = [&old[..body], &added, &old[body..]].concat();
    Ok(Planned::edited(path, &old, new))
}

/// The offset after the `{` of the one `main` that starts a line. A second would be under a `cfg`,
/// or inside generated code.
fn main_body(script: &str) -> Option<usize> {
    let mut mains = script.match_indices("fn main(").filter(|&(at, _)| {
        let before = script[..at].rsplit('\n').next();
        matches!(before, Some("" | "pub " | "async " | "pub async "))
    });
    let (start, _) = mains.next().filter(|_| mains.next().is_none())?;
    Some(start + script[start..].find('{')? + 1)
}
