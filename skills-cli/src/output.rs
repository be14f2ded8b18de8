//! Results go to standard output and problems to standard error, in colour only on a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use skills_middleware::{Diagnostic, LoadError};

pub(crate) const BOLD: Style = Style::new().bold();
const ERROR: Style = AnsiColor::BrightRed.on_default().bold();

/// Writes `value` as indented JSON and a line end.
pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

pub(crate) fn print_diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        anstream::eprintln!("{}\n", diagnostic.render(true));
    }
}

/// Reports why a command failed, and gives its exit code.
pub(crate) fn fail(error: anyhow::Error) -> ExitCode {
    let io_kind = |cause: &(dyn std::error::Error + 'static)| {
        let direct = cause.downcast_ref::<io::Error>().map(io::Error::kind);
        direct.or_else(|| cause.downcast_ref::<serde_json::Error>()?.io_error_kind())
    };
    // The reader, such as `head`, has all that it wants.
    if error.chain().find_map(io_kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    match error.downcast_ref::<LoadError>() {
        Some(invalid) => print_diagnostics(invalid.diagnostics()),
        None => anstream::eprintln!("{ERROR}error{ERROR:#}: {error:#}"),
    }
    ExitCode::FAILURE
}

/// `text` on one line, with no control character for the terminal to obey.
pub(crate) fn one_line(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

/// [`one_line`], cut after this many characters.
pub(crate) fn short_line(text: &str, characters: usize) -> String {
    let mut line = one_line(text);
    if let Some((at, _)) = line.char_indices().nth(characters) {
        line.replace_range(at.., "…");
    }
    line
}
