//! Running a command inside WSL.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::environment::Environment;

/// Ending `wsl.exe` does not end what it started, so the limit is kept on the Linux side too.
/// `timeout` leads a process group of its own, which is ended however the command finishes.
const SUPERVISOR: &str =
    r#"timeout -s KILL "$@" & wait $!; code=$?; kill -9 -$! 2>/dev/null; exit $code"#;

/// The distribution that holds `root`, if it is in WSL.
pub(super) fn distribution_of(root: &Path) -> Option<String> {
    skills_build::WslPath::parse(root)?
        .distribution()
        .map(str::to_owned)
}

/// `wsl.exe`, set to run `inner` in `start`, a Windows path that WSL translates.
pub(super) fn wrap(
    inner: &Command,
    distribution: &str,
    start: &Path,
    environment: &Environment,
    limit: Duration,
) -> Command {
    // A second late, so that the caller's own deadline is the one that reports a timeout.
    let seconds = (limit.as_secs() + 1).to_string();
    let mut command = environment.command("wsl.exe");
    command
        .env("WSLENV", environment.shared_with_wsl())
        .env("WSL_UTF8", "1")
        .args(["-d", distribution, "--cd"])
        .arg(start)
        // Without `--exec`, the user's login shell would read the arguments a second time.
        .args(["--exec", "sh", "-c", SUPERVISOR, "sh", &seconds])
        .arg(inner.get_program())
        .args(inner.get_args());
    command
}

#[cfg(test)]
mod tests {
    use super::distribution_of;

    #[test]
    fn only_a_root_in_wsl_sends_commands_there() {
        let shared = distribution_of(r"\\wsl.localhost\Debian\home\me\skills".as_ref());
        assert_eq!(shared.as_deref(), Some("Debian"));
        assert_eq!(distribution_of(r"C:\Users\me\skills".as_ref()), None);
    }
}
