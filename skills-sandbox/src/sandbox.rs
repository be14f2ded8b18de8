use std::io;
use std::path::PathBuf;
use std::process::Command;

use crate::kernel::{self, Monitor};
use crate::process::Running;
use crate::{Access, Confinement, Deadline, Environment, Error, Limit, Limits, Output, wsl};

/// What a shell reports for a program that the file size limit has ended.
const FILE_TOO_LARGE: i32 = 128 + 25;

/// Where a command runs, and what it can use.
pub struct Sandbox {
    /// The command's current folder.
    pub start: PathBuf,
    /// The paths that it may read and write.
    pub access: Access,
    /// Its variables.
    pub environment: Environment,
    /// What enforces `access`.
    pub confinement: Confinement,
    /// How much it may use.
    pub limits: Limits,
}

impl Sandbox {
    /// Runs `command`, and blocks until it and every process that it started have ended.
    ///
    /// An error means that it did not start. If it was stopped, its [`Output`] says why.
    pub fn run(&self, command: Command, deadline: &Deadline) -> Result<Output, Error> {
        let action = format!("run `{}`", command.get_program().display());
        let mut output =
            (self.run_confined(command, deadline)).map_err(|cause| Error::io(&action, &cause))?;

        if let Some(reason) = output
            .stderr
            .strip_prefix("bwrap: ")
            .filter(|_| output.exit_code == 1 && output.stdout.is_empty())
        {
            return Err(Error::io(action, &io::Error::other(reason.trim())));
        }
        // The kernel enforces this limit, so it shows only in how the program ends.
        let is_too_large = output.exit_code == FILE_TOO_LARGE
            || (output.exit_code != 0 && output.stderr.to_lowercase().contains("file too large"));
        if is_too_large && cfg!(target_os = "linux") {
            output
                .stopped_by
                .get_or_insert(Error::Limit(Limit::Disk(self.limits.disk)));
        }
        Ok(output)
    }

    fn run_confined(&self, mut command: Command, deadline: &Deadline) -> io::Result<Output> {
        let (start, access, environment) = (&self.start, &self.access, &self.environment);
        let limits = self.limits;
        let wait = |running: Running| {
            let mut monitor = Monitor::new(limits, access);
            running.wait(deadline, |group| monitor.check(group))
        };
        match &self.confinement {
            Confinement::Namespaces(bwrap) => {
                return kernel::in_namespaces(
                    bwrap,
                    &command,
                    start,
                    access,
                    environment,
                    limits,
                    wait,
                );
            }
            Confinement::Wsl(name) => {
                command = wsl::wrap(&command, name, start, environment, deadline.limit());
            }
            Confinement::Landlock => {
                kernel::add_landlock(&mut command, access, environment)?;
                environment.apply(&mut command);
            }
            Confinement::None => environment.apply(&mut command),
        }
        kernel::set_limits(&mut command, limits);
        command.current_dir(start);
        wait(Running::start(command)?)
    }
}
