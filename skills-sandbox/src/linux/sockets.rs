//! Keeps a command in namespaces from connecting to the host's sockets in folders that it can see.
//!
//! Landlock can forbid that from Linux 7.1. It also forbids mounting, so it must be applied after
//! bubblewrap has done its work, by a program inside the sandbox. Perl is that program: nearly every
//! system has it, it starts in two milliseconds, and it can make any system call.

use std::ffi::OsString;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use landlock::{AccessFs, RulesetAttr, RulesetCreatedAttr, RulesetError, path_beneath_rules};

use super::landlock::strict_ruleset;
use crate::Access;

const PERL: &str = "/usr/bin/perl";

/// Without this, Perl starts more slowly, and warns of a locale that is not installed.
pub(super) const PERL_OPTIONS: [&str; 3] = ["--setenv", "PERL_SKIP_LOCALE_INIT", "1"];

/// Applies the ruleset, closes it and becomes the command. It reports a failure as bubblewrap does.
const RESTRICT_AND_RUN: &str = r#"
    my ($restrict_self, $ruleset, @command) = @ARGV;
    delete $ENV{PERL_SKIP_LOCALE_INIT};
    open(my $file, "<&=", $ruleset);
    syscall($restrict_self + 0, $ruleset + 0, 0) == 0 and close($file) and exec { $command[0] } @command;
    warn "bwrap: $command[0]: $!\n";
    exit 1;
"#;

/// The words to put before a command, and the ruleset that they name. `None` if the kernel or Perl
/// is not there for it.
pub(super) fn restriction(
    access: &Access,
) -> Result<Option<(Vec<OsString>, OwnedFd)>, RulesetError> {
    let handled = strict_ruleset().handle_access(AccessFs::ResolveUnix | AccessFs::Refer);
    let (Ok(ruleset), true) = (handled, Path::new(PERL).is_file()) else {
        return Ok(None);
    };
    // Any ruleset forbids moving a file to another folder, unless it allows that.
    let moves = path_beneath_rules(access.writable(), AccessFs::Refer);
    let ruleset = ruleset.create()?.add_rules(moves)?;
    Ok(Option::<OwnedFd>::from(ruleset).map(|ruleset| {
        let call = libc::SYS_landlock_restrict_self.to_string();
        let number = ruleset.as_raw_fd().to_string();
        let words = [PERL, "-e", RESTRICT_AND_RUN, &call, &number];
        (words.map(Into::into).into(), ruleset)
    }))
}
