//! A command and its descendants on Unix: a process group.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// Ends every process in it when dropped, or when the host process dies.
pub(super) struct Group {
    /// Leads the group and waits on a pipe from us. If we are killed the pipe closes, and it ends
    /// the group. Until we reap it, the group's number cannot pass to another process.
    watchdog: Child,
    command: Child,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -9 0"])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let command = command.process_group(watchdog.id().cast_signed()).spawn();
        let command = command.inspect_err(|_| end(&mut watchdog))?;
        Ok(Self { watchdog, command })
    }

    pub(super) fn id(&self) -> u32 {
        self.watchdog.id()
    }

    #[cfg(target_os = "linux")]
    pub(super) fn child(&self) -> &Child {
        &self.command
    }

    pub(super) fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.command.try_wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // This fails only if the processes have ended already.
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
        end(&mut self.command);
        end(&mut self.watchdog);
    }
}

/// Errors are ignored, since they mean that the process has ended already.
fn end(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
}

pub(super) fn exit_code(status: ExitStatus) -> i32 {
    status
        .code()
        .unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}
