//! Limits on memory, processes and disk space.
//!
//! The kernel's own limits apply to one process or one user, and root is exempt from the one on
//! processes. So a [`Monitor`] also measures the whole command while it runs.

use std::collections::HashMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant, SystemTime};

use procfs::process::{Process, Stat, all_processes};
use procfs::{Current, LoadAverage};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit, setpriority_pgrp, setrlimit};

use crate::{Access, Limit, Limits};

const MIN_INTERVAL: Duration = Duration::from_millis(25);
const MAX_INTERVAL: Duration = Duration::from_millis(250);
/// The wait between measurements, as a multiple of the time that the last one took.
const REST_FACTOR: u32 = 10;
/// After this many new threads, the command gets the lowest priority, so that the monitor still runs.
const BUSY_THREADS: u64 = 128;
/// More than a shell can start before the monitor's first measurement.
const MIN_SPARE_THREADS: u64 = 1024;
const LOWEST_PRIORITY: i32 = 19;
/// What each file counts as at least, so that empty ones reach the limit too.
const MIN_FILE_BYTES: u64 = 4096;

/// The unit of a file's blocks.
const BLOCK_BYTES: u64 = 512;

/// The kernel's limits for a command. None is higher than the host's own.
fn kernel_limits(limits: Limits) -> [(Resource, Rlimit); 3] {
    // This one counts the user's other threads too. It is loose, so that the monitor sees the
    // command pass its limit and can name it.
    let threads = system_threads().map_or(u64::MAX, |now| {
        now.saturating_add(limits.processes.saturating_mul(2).max(MIN_SPARE_THREADS))
    });
    let wanted = [
        (Resource::Fsize, limits.disk),
        (Resource::Nproc, threads),
        (Resource::Core, 0),
    ];
    let highest = |resource| getrlimit(resource).current.unwrap_or(i64::MAX as u64);
    wanted.map(|(resource, value)| {
        let current = Some(value.min(highest(resource)));
        let maximum = current;
        (resource, Rlimit { current, maximum })
    })
}

/// Sets the kernel's limits for a process that has yet to start any other.
pub(super) fn limit_child(child: &Child, limits: Limits) -> io::Result<()> {
    for (resource, limit) in kernel_limits(limits) {
        prlimit(Some(Pid::from_child(child)), resource, limit)?;
    }
    Ok(())
}

/// Sets the kernel's limits for `command`, between fork and exec.
#[expect(unsafe_code)]
pub(crate) fn set_limits(command: &mut Command, limits: Limits) {
    let limits = kernel_limits(limits);
    let apply = move || {
        for (resource, limit) in limits {
            setrlimit(resource, limit)?;
        }
        Ok(())
    };
    // SAFETY: between fork and exec the closure may neither allocate nor lock. It only makes system
    // calls, and its errors are plain numbers.
    unsafe { command.pre_exec(apply) };
}

/// Measures one running command.
pub(crate) struct Monitor {
    limits: Limits,
    folders: Vec<PathBuf>,
    started: SystemTime,
    threads_at_start: u64,
    /// The use of the folders' file systems at which the command could first be over its limit.
    next_disk_check: u64,
    next_measurement: Instant,
}

impl Monitor {
    pub(crate) fn new(limits: Limits, access: &Access) -> Self {
        let folders = access.writable();
        Self {
            limits,
            started: SystemTime::now(),
            threads_at_start: system_threads().unwrap_or_default(),
            next_disk_check: file_system_use(&folders).saturating_add(limits.disk),
            next_measurement: Instant::now() + MIN_INTERVAL,
            folders,
        }
    }

    /// Fails if the command in this process group is over a limit. Cheap to call often.
    pub(crate) fn check(&mut self, group: u32) -> Result<(), Limit> {
        let (group, started) = (group.cast_signed(), Instant::now());
        if system_threads().is_some_and(|now| now > self.threads_at_start + BUSY_THREADS) {
            let _ = setpriority_pgrp(Pid::from_raw(group), LOWEST_PRIORITY);
        }
        if started < self.next_measurement {
            return Ok(());
        }
        self.check_processes(group)?;
        self.check_disk()?;
        let rest = (started.elapsed() * REST_FACTOR).clamp(MIN_INTERVAL, MAX_INTERVAL);
        self.next_measurement = Instant::now() + rest;
        Ok(())
    }

    fn check_processes(&self, group: i32) -> Result<(), Limit> {
        let Limits {
            memory, processes, ..
        } = self.limits;
        let members = members(group);
        if members
            .iter()
            .map(|it| it.num_threads.unsigned_abs())
            .sum::<u64>()
            > processes
        {
            return Err(Limit::Processes(processes));
        }
        // Resident sizes count a shared page once for each process. Exact shares are slower to read.
        let resident = members.iter().map(|it| it.rss).sum::<u64>() * procfs::page_size();
        if resident > memory && members.iter().map(memory_share).sum::<u64>() > memory {
            return Err(Limit::Memory(memory));
        }
        Ok(())
    }

    /// Other programs use the same file systems, so their totals only say when to look at the files.
    fn check_disk(&mut self) -> Result<(), Limit> {
        let (used, limit) = (file_system_use(&self.folders), self.limits.disk);
        if used < self.next_disk_check {
            self.next_disk_check = self.next_disk_check.min(used.saturating_add(limit));
            return Ok(());
        }
        let left = limit
            .checked_sub(self.bytes_written())
            .ok_or(Limit::Disk(limit))?;
        self.next_disk_check = used.saturating_add(left);
        Ok(())
    }

    /// The size of everything in the writable folders that has changed since the command started.
    fn bytes_written(&self) -> u64 {
        let start = self
            .started
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        let (mut pending, mut bytes) = (self.folders.clone(), 0);
        while let Some(folder) = pending.pop().filter(|_| bytes <= self.limits.disk) {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let Ok(file) = entry.metadata() else { continue };
                if Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32) >= start {
                    bytes += (file.blocks() * BLOCK_BYTES).max(MIN_FILE_BYTES);
                }
                if file.is_dir() {
                    pending.push(entry.path());
                }
            }
        }
        bytes
    }
}

fn system_threads() -> Option<u64> {
    LoadAverage::current().ok().map(|load| load.max.into())
}

/// The processes of the group, and their descendants that have left it.
fn members(group: i32) -> Vec<Stat> {
    let (mut members, mut children) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    let all = all_processes().into_iter().flatten().flatten();
    for process in all.flat_map(|process| process.stat()) {
        if process.pgrp == group {
            members.push(process);
        } else {
            children.entry(process.ppid).or_default().push(process);
        }
    }
    let mut visited = 0;
    while let Some(parent) = members.get(visited) {
        members.extend(children.remove(&parent.pid).unwrap_or_default());
        visited += 1;
    }
    members
}

/// Bytes of memory, with each shared page divided among the processes that use it.
fn memory_share(process: &Stat) -> u64 {
    let rollup = Process::new(process.pid)
        .and_then(|process| process.smaps_rollup())
        .ok();
    let share = rollup.and_then(|it| {
        it.memory_map_rollup
            .0
            .first()?
            .extension
            .map
            .get("Pss")
            .copied()
    });
    share.unwrap_or(process.rss * procfs::page_size())
}

/// Bytes in use on the file system of each folder, added up. It grows at least as fast as they do.
fn file_system_use(folders: &[PathBuf]) -> u64 {
    let systems = folders.iter().flat_map(rustix::fs::statvfs);
    systems.fold(0, |sum, it| {
        let blocks = it
            .f_blocks
            .saturating_sub(it.f_bfree)
            .saturating_mul(it.f_frsize);
        let files = it
            .f_files
            .saturating_sub(it.f_ffree)
            .saturating_mul(MIN_FILE_BYTES);
        sum.saturating_add(blocks).saturating_add(files)
    })
}
