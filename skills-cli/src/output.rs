//! Results go to standard output and problems to standard error, in colour only on a terminal.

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
