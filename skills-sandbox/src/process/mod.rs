//! Runs a prepared command to its end or its deadline, and leaves no process behind.

mod capture;
#[cfg_attr(windows, path = "job.rs")]
mod group;

use std::io;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::{Deadline, Error, Limit};
use capture::Capture;
use group::Group;

/// Bytes that are kept of each stream.
const KEPT_OUTPUT: usize = 100_000;
/// Bytes of one stream after which the command is stopped.
const MAX_OUTPUT: u64 = 256 << 20;
/// How often a running command is checked.
const CHECK_INTERVAL: Duration = Duration::from_millis(5);
const FIRST_PAUSE: Duration = Duration::from_micros(50);
/// As a shell reports `SIGKILL`.
const KILLED: i32 = 128 + 9;

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Output {
    /// As in a shell, 128 plus the signal's number if a signal ended the command.
    pub exit_code: i32,
    /// The first 100,000 bytes of standard output.
    pub stdout: String,
    /// The first 100,000 bytes of standard error.
    pub stderr: String,
    /// Why the command did not run to its end, if it did not.
    pub stopped_by: Option<Error>,
}

/// A command that has started. Dropping this ends it.
pub(crate) struct Running {
    group: Group,
    stdout: Capture,
    stderr: Capture,
}

impl Running {
    pub(crate) fn start(mut command: Command) -> io::Result<Self> {
        let (stdout, stdout_pipe) = Capture::start(KEPT_OUTPUT, MAX_OUTPUT)?;
        let (stderr, stderr_pipe) = Capture::start(KEPT_OUTPUT, MAX_OUTPUT)?;
        command
            .stdin(Stdio::null())
            .stdout(stdout_pipe)
            .stderr(stderr_pipe);
        let group = Group::spawn(command)?;
        Ok(Self {
            group,
            stdout,
            stderr,
        })
    }

    /// The command's first process.
    #[cfg(target_os = "linux")]
    pub(crate) fn child(&self) -> &std::process::Child {
        self.group.child()
    }

    /// Calls `check_limits` with the number of the process group, many times a second.
    pub(crate) fn wait(
        self,
        deadline: &Deadline,
        mut check_limits: impl FnMut(u32) -> Result<(), Limit>,
    ) -> io::Result<Output> {
        let Self {
            mut group,
            mut stdout,
            stderr,
        } = self;
        let mut pause = FIRST_PAUSE;
        let ending = loop {
            let status = group.try_wait()?;
            if stdout.is_flooded() || stderr.is_flooded() {
                break Err(Error::Limit(Limit::Output(MAX_OUTPUT)));
            }
            if let Some(status) = status {
                break Ok(group::exit_code(status));
            }
            if let Err(error) = deadline
                .check()
                .and_then(|()| check_limits(group.id()).map_err(Error::Limit))
            {
                break Err(error);
            }
            // The pipe most often closes just before the command ends.
            if stdout.is_open() {
                stdout.wait(CHECK_INTERVAL);
            } else {
                thread::sleep(pause);
                pause = (pause + pause / 8).min(CHECK_INTERVAL);
            }
        };
        // Ends what is still running, which closes the pipes.
        drop(group);
        Ok(Output {
            exit_code: *ending.as_ref().unwrap_or(&KILLED),
            stdout: stdout.finish(),
            stderr: stderr.finish(),
            stopped_by: ending.err(),
        })
    }
}
