//! Systems that cannot confine a command.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::Access;

pub(crate) fn obstacle() -> Option<&'static str> {
    Some("only 64-bit Linux can confine them")
}

pub(crate) fn confine(_: &mut Command, _: &Access, _: &[PathBuf]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
