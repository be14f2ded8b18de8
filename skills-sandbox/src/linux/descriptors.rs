//! No confinement governs files that are open already, and a host may hold inheritable ones.

use std::io;

/// Marks every descriptor but the standard three to be closed at exec.
#[expect(unsafe_code)]
pub(super) fn close_inherited_files() -> io::Result<()> {
    // SAFETY: with this flag, nothing is closed now.
    unsafe { close_range(libc::CLOSE_RANGE_CLOEXEC) }
}

/// Gives this thread a table of descriptors of its own, with only the standard three in it.
///
/// # Safety
///
/// Neither this thread nor one that it starts may use or drop a descriptor that was opened before.
#[expect(unsafe_code)]
pub(super) unsafe fn leave_open_files() -> io::Result<()> {
    // SAFETY: other threads keep their descriptors, and the caller answers for this one's.
    unsafe { close_range(libc::CLOSE_RANGE_UNSHARE) }
}

#[expect(unsafe_code)]
unsafe fn close_range(flags: u32) -> io::Result<()> {
    // SAFETY: the call takes only numbers, and the caller answers for what it closes.
    match unsafe { libc::syscall(libc::SYS_close_range, 3_u32, u32::MAX, flags) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
