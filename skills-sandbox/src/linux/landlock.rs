//! Landlock for files and signals, seccomp for the rest, and no privileges.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

use super::descriptors::close_inherited_files;
use super::{installed, syscalls};
use crate::{Access, Confinement, Environment, Error};

/// The first version that stops the truncation of files.
const OLDEST: ABI = ABI::V3;
/// Rights up to this version are handled where the kernel knows them.
const NEWEST: ABI = ABI::V9;

/// Devices and facts about the machine that programs read. Namespaces have their own.
const DEVICES: [&str; 5] = [
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
];

/// Landlock, if this machine offers it.
pub fn detect_landlock() -> Result<Confinement, Error> {
    match strict_ruleset().handle_access(AccessFs::from_all(OLDEST)) {
        Ok(_) => Ok(Confinement::Landlock),
        Err(_) => Err(Error::Unavailable(
            "this machine offers neither bubblewrap's namespaces nor Landlock as of Linux 6.2",
        )),
    }
}

/// Makes `command` restrict itself irreversibly, between fork and exec.
///
/// Restricting a thread and spawning from it would need no `unsafe`. But that thread would be in
/// the sandbox and in our process at once, and through it a command could reach our memory.
#[expect(unsafe_code)]
pub(crate) fn add_landlock(
    command: &mut Command,
    access: &Access,
    environment: &Environment,
) -> io::Result<()> {
    let mut files = Some(ruleset(access, environment).map_err(io::Error::other)?);
    let scopes_signals = strict_ruleset().scope(Scope::Signal).is_ok();
    let filter = syscalls::for_landlock(scopes_signals).map_err(io::Error::other)?;
    let restrict = move || {
        close_inherited_files()?;
        drop_privileges()?;
        let files = files.take().ok_or(io::ErrorKind::InvalidInput)?;
        files
            .restrict_self()
            .map_err(|_| io::Error::last_os_error())?;
        seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())
    };
    // SAFETY: between fork and exec the closure may neither allocate nor lock. The rules and filter
    // are built above; it only passes them to system calls, and its errors are plain numbers.
    unsafe { command.pre_exec(restrict) };
    Ok(())
}

/// A ruleset that returns an error for a feature that the kernel lacks.
pub(super) fn strict_ruleset() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

fn ruleset(access: &Access, environment: &Environment) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::from_read(NEWEST);
    let write = AccessFs::from_all(NEWEST) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
    let software = installed::software(&environment.search_path(), access);
    strict_ruleset()
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(software, read))?
        .add_rules(path_beneath_rules(installed::settings(), read))?
        .add_rules(path_beneath_rules(DEVICES, read))?
        .add_rules(path_beneath_rules(access.readable(), read))?
        .add_rules(path_beneath_rules(access.writable(), write))?
        .add_rules(path_beneath_rules(["/dev/null"], write))
}

/// Root keeps only `CAP_DAC_OVERRIDE`, which it needs in a working folder that another user
/// owns. Landlock still applies. Under `no_new_privs`, exec gives nothing back.
fn drop_privileges() -> io::Result<()> {
    let kept = capabilities(None)?.effective & CapabilitySet::DAC_OVERRIDE;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(set_capabilities(None, sets)?)
}
