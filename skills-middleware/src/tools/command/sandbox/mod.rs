//! What the kernel enforces, whatever a command turns out to do.

#[cfg_attr(
    all(
        target_os = "linux",
        target_endian = "little",
        any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_arch = "riscv64"
        ),
    ),
    path = "linux/mod.rs"
)]
mod system;

use std::path::PathBuf;

pub(super) use system::{confine, obstacle};

/// The folders that a command is given, beyond the system's.
pub(super) struct Access {
    pub(super) read: Vec<PathBuf>,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(super) write: Vec<PathBuf>,
}
