use std::path::PathBuf;

/// The paths that a command may use, besides installed software.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// Files and folders that it may read.
    pub read: Vec<PathBuf>,
    /// Folders that it may read and write.
    pub write: Vec<PathBuf>,
    /// Folders inside those that it must not change. Only namespaces can enforce this.
    pub protected: Vec<PathBuf>,
    /// A folder that it may write, and that namespaces show as `/tmp` and `/dev/shm`.
    pub temporary: Option<PathBuf>,
    /// Sockets that are known to lie in these folders. It must not connect to them, unless they are
    /// in `temporary`.
    pub sockets: Vec<PathBuf>,
}

#[cfg(target_os = "linux")]
impl Access {
    /// The writable folders, with links resolved.
    pub(crate) fn writable(&self) -> Vec<PathBuf> {
        let folders = self.write.iter().chain(&self.temporary);
        folders.flat_map(|path| path.canonicalize()).collect()
    }

    /// Leaves out paths inside a writable folder. Those can be read anyway, unless a command has
    /// replaced one with a link that leads out.
    pub(crate) fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        let writable = self.writable();
        let is_outside = move |path: &&PathBuf| !writable.iter().any(|open| path.starts_with(open));
        self.read.iter().filter(is_outside)
    }
}
