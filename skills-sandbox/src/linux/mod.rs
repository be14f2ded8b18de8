//! Confinement and limits on Linux: namespaces where they are allowed, and Landlock elsewhere.

mod descriptors;
mod installed;
mod landlock;
mod mounts;
mod namespaces;
mod settings;
mod sockets;
mod syscalls;
mod usage;

pub(crate) use self::landlock::add_landlock;
pub use self::landlock::detect_landlock;
pub use self::namespaces::detect_namespaces;
pub(crate) use self::namespaces::in_namespaces;
pub(crate) use self::usage::{Monitor, set_limits};
