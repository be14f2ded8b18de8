//! Takes the place of `linux/` on systems that can neither confine nor limit a command.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::Running;
use crate::{Access, Confinement, Environment, Error, Limit, Limits};

/// Landlock, if this machine offers it.
pub fn detect_landlock() -> Result<Confinement, Error> {
    Err(Error::Unavailable("only 64-bit Linux can confine them"))
}

/// Namespaces, if this machine offers them.
pub fn detect_namespaces(_writable: Option<&PathBuf>) -> Option<Confinement> {
    None
}

pub(crate) fn add_landlock(_: &mut Command, _: &Access, _: &Environment) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn in_namespaces<T>(
    _: &Path,
    _: &Command,
    _: &Path,
    _: &Access,
    _: &Environment,
    _: Limits,
    _: impl FnOnce(Running) -> io::Result<T>,
) -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn set_limits(_: &mut Command, _: Limits) {}

pub(crate) struct Monitor;

impl Monitor {
    pub(crate) fn new(_: Limits, _: &Access) -> Self {
        Self
    }

    pub(crate) fn check(&mut self, _group: u32) -> Result<(), Limit> {
        Ok(())
    }
}
