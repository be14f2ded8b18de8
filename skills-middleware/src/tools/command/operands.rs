//! Whether a command reads or writes the path in each of its words, as far as its text shows.

use skills_sandbox::policy::guarded::without_prefixes;
use skills_sandbox::{Script, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    /// A program, a script or a file that is only read.
    Read,
    /// A file or folder that is only read, even if it is a bare name, as in `ls scripts`.
    Browsed,
    /// An output.
    Written,
    /// Not a path.
    Text,
    Unknown,
}

const BROWSERS: [&str; 6] = ["cd", "pushd", "ls", "find", "tree", "du"];
const WRITERS: [&str; 7] = ["touch", "mkdir", "tee", "rm", "rmdir", "mv", "zip"];
const INTERPRETERS: [&str; 12] = [
    "python", "node", "bash", "sh", "zsh", "ruby", "perl", "pwsh", "uv", "npx", "deno", "bun",
];
const READERS: [&str; 8] = ["cat", "head", "tail", "grep", "wc", "diff", "source", "."];

/// Every word of `script`, with its usage.
pub(super) fn classify(script: &Script) -> Vec<(&Word, Usage)> {
    let mut words = Vec::new();
    for redirection in &script.redirections {
        let usage = if redirection.operator == "<" {
            Usage::Read
        } else {
            Usage::Written
        };
        words.push((&redirection.target, usage));
    }
    words.extend(
        script
            .commands
            .iter()
            .flat_map(|command| of_command(command)),
    );
    words
}

/// Every word of one simple command, with its usage.
pub(super) fn of_command(command: &[Word]) -> impl Iterator<Item = (&Word, Usage)> {
    let program_and_arguments = without_prefixes(command);
    let prefixes = &command[..command.len() - program_and_arguments.len()];
    let mut words = Vec::from_iter(prefixes.iter().map(|word| (word, Usage::Unknown)));
    if let [program, arguments @ ..] = program_and_arguments {
        let is_path = program.text.contains('/');
        words.push((program, if is_path { Usage::Read } else { Usage::Text }));
        words.extend(arguments.iter().zip(usages(&program.text, arguments)));
    }
    words.into_iter()
}

fn usages(program: &str, arguments: &[Word]) -> impl Iterator<Item = Usage> {
    let name = program.rsplit('/').next().unwrap_or(program);
    let name = if name == "." {
        name
    } else {
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
    };
    // What an interpreter runs: the first argument that looks like a file, or a module.
    let is_script = |word: &Word| {
        word.text == "-m" || (!word.text.starts_with('-') && word.text.contains(['.', '/']))
    };
    let script = arguments
        .iter()
        .position(is_script)
        .filter(|_| INTERPRETERS.contains(&name));
    (0..arguments.len()).map(move |at| {
        let option = at
            .checked_sub(1)
            .map_or("", |before| arguments[before].text.as_str());
        match name {
            _ if BROWSERS.contains(&name) => Usage::Browsed,
            _ if READERS.contains(&name) || script == Some(at) => Usage::Read,
            _ if WRITERS.contains(&name) || option == "-o" || option.starts_with("--out") => {
                Usage::Written
            }
            "echo" | "printf" => Usage::Text,
            "cp" if at + 1 == arguments.len() => Usage::Written,
            "cp" => Usage::Browsed,
            _ => Usage::Unknown,
        }
    })
}
