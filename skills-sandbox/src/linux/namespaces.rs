//! Runs a command through bubblewrap, with its own mounts, processes, network and IPC.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, panic, slice, thread};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::mount::{MountFlags, mount_remount};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::descriptors::leave_open_files;
use super::settings::Settings;
use super::{mounts, sockets, syscalls, usage};
use crate::process::Running;
use crate::search_path::search_path;
use crate::{Access, Cancellation, Confinement, Deadline, Environment, Limits};

/// Names the bubblewrap program. An empty value turns namespaces off.
const BWRAP_VARIABLE: &str = "SKILLS_BWRAP";

/// There is no `--new-session`: bubblewrap's first process must stay in the group that we end, and
/// the command cannot open a terminal.
const OPTIONS: &str = "--unshare-pid --unshare-net --unshare-ipc --unshare-uts \
    --unshare-cgroup-try --hostname localhost --die-with-parent --cap-drop ALL";

/// What root needs in a working folder that another user owns. Every other mount is read-only.
const ROOT_OPTIONS: &str = "--cap-add CAP_DAC_OVERRIDE --cap-add CAP_FOWNER --cap-add CAP_CHOWN";

/// How long the trial run that detects namespaces may take.
const TIME_TO_START: Duration = Duration::from_secs(30);

const HOSTS: &[u8] = b"127.0.0.1 localhost\n";

/// Namespaces, if bubblewrap is installed and can make them here. The first answer is kept.
///
/// A program inside `writable` is never used, because a command may have put it there.
pub fn detect_namespaces(writable: Option<&PathBuf>) -> Option<Confinement> {
    static BWRAP: OnceLock<Option<PathBuf>> = OnceLock::new();
    let find = || {
        let writable = writable.and_then(|folder| folder.canonicalize().ok());
        let is_safe = |path: &PathBuf| writable.as_ref().is_none_or(|open| !path.starts_with(open));
        let candidates = match env::var_os(BWRAP_VARIABLE) {
            Some(path) => vec![path.into()],
            None => {
                let system = PathBuf::from("/usr/bin");
                let folders = slice::from_ref(&system).iter().chain(search_path());
                folders.map(|folder| folder.join("bwrap")).collect()
            }
        };
        let mut programs = candidates.iter().flat_map(|path| path.canonicalize());
        programs.find(is_safe).filter(|bwrap| works(bwrap))
    };
    BWRAP.get_or_init(find).clone().map(Confinement::Namespaces)
}

/// Containers and some distributions forbid namespaces, in ways that only an attempt shows.
fn works(bwrap: &Path) -> bool {
    let root = Path::new("/");
    let (access, environment) = (Access::default(), Environment::new(root, root));
    let (inner, limits) = (Command::new("true"), Limits::default());
    let deadline = Deadline::new(TIME_TO_START, Cancellation::default());
    let wait = |running: Running| running.wait(&deadline, |_| Ok(()));
    in_namespaces(bwrap, &inner, root, &access, &environment, limits, wait)
        .is_ok_and(|output| output.exit_code == 0)
}

/// Starts `inner` in `start`, and calls `wait`, which must use no descriptor that is open now.
///
/// Both happen on a new thread, whose descriptors and mounts are its own. The command can inherit
/// those as they are, so the host process is not forked, which takes longer the more memory it has.
#[expect(unsafe_code)]
pub(crate) fn in_namespaces<T: Send>(
    bwrap: &Path,
    inner: &Command,
    start: &Path,
    access: &Access,
    environment: &Environment,
    limits: Limits,
    wait: impl FnOnce(Running) -> io::Result<T> + Send,
) -> io::Result<T> {
    let prepare_and_run = || {
        // SAFETY: this thread is new, and it and those that it starts use only what they open.
        unsafe { leave_open_files()? };
        let Settings { copied, mounted } = Settings::open();
        let (mounts, (gate, gate_writer)) = (memory_file(&[])?, io::pipe()?);
        let lists = [gate.into(), mounts.try_clone()?.into()];
        let (arguments, files) = arguments(start, access, environment, copied, lists)?;
        for file in &files {
            fcntl_setfd(file, FdFlags::empty())?;
        }
        if rustix::process::geteuid().is_root() {
            protect_devices()?;
        }
        let mut command = Command::new(bwrap);
        command.env_clear().current_dir(start).args(arguments);
        command.arg(inner.get_program()).args(inner.get_args());
        let running = Running::start(command)?;
        drop(files);

        // Bubblewrap reads the empty pipe to its end before it reads its mounts or starts a process.
        usage::limit_child(running.child(), limits)?;
        let options = mounts::options(access, &environment.search_path(), &mounted);
        mounts.write_all_at(&null_terminated(&options)?, 0)?;
        drop(gate_writer);
        wait(running)
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, prepare_and_run)?;
        thread.join().unwrap_or_else(|it| panic::resume_unwind(it))
    })
}

/// Bubblewrap's arguments up to the command, and the open files that they name. It reads
/// `more_options` last.
fn arguments(
    start: &Path,
    access: &Access,
    environment: &Environment,
    mut copied: Vec<(PathBuf, File)>,
    more_options: [OwnedFd; 2],
) -> io::Result<(Vec<OsString>, Vec<OwnedFd>)> {
    let filter = syscalls::for_namespaces().map_err(io::Error::other)?;
    let filter = memory_file(&syscalls::to_bytes(&filter))?;
    let mut options: Vec<OsString> = OPTIONS.split(' ').map(Into::into).collect();
    if rustix::process::geteuid().is_root() {
        options.extend(ROOT_OPTIONS.split(' ').map(Into::into));
    }
    options.extend([
        "--seccomp".into(),
        number(&filter),
        "--chdir".into(),
        start.into(),
    ]);
    copied.push(("/etc/hosts".into(), memory_file(HOSTS)?));
    for (path, file) in &copied {
        options.extend(["--file".into(), number(file), path.into()]);
    }
    options.extend(sockets::PERL_OPTIONS.map(Into::into));
    for (name, value) in &environment.variables {
        options.extend(["--setenv".into(), name.clone(), value.clone()]);
    }
    if access.temporary.is_some() {
        // A socket's path must be short.
        options.extend(["--setenv", "TMPDIR", "/tmp"].map(Into::into));
    }
    // In a file, because variables may be secret, and must not apply to bubblewrap itself.
    let options = memory_file(&null_terminated(&options)?)?;

    let mut files = vec![OwnedFd::from(options)];
    files.extend(more_options);
    let mut arguments = Vec::from_iter(files.iter().flat_map(|it| ["--args".into(), number(it)]));
    arguments.push("--".into());
    files.push(filter.into());
    if let Some((words, ruleset)) = sockets::restriction(access).map_err(io::Error::other)? {
        arguments.extend(words);
        files.push(ruleset);
    }
    files.extend(copied.into_iter().map(|(_, file)| file.into()));
    Ok((arguments, files))
}

/// Bubblewrap shares the host's `/dev/null` and its like, whose owner could change their modes.
/// They stay usable on a read-only mount, which only this thread and its children see.
#[expect(unsafe_code)]
fn protect_devices() -> io::Result<()> {
    // SAFETY: only `UnshareFlags::FILES` can invalidate descriptors that other threads hold.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS)? };
    let flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    Ok(mount_remount(c"/dev", flags, c"")?)
}

fn null_terminated(options: &[OsString]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for option in options {
        bytes.extend(std::ffi::CString::new(option.as_bytes())?.as_bytes_with_nul());
    }
    Ok(bytes)
}

fn memory_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create(c"bwrap", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

fn number(file: &impl AsRawFd) -> OsString {
    file.as_raw_fd().to_string().into()
}
