//! The file system that a command sees in its namespace. Every path is where it is on the host.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use super::installed;
use crate::Access;

/// The kernel follows no longer chain of links.
const MAX_LINKS: usize = 40;

const USR: [&str; 2] = ["/usr", "/usr/local"];

/// The host's terminal, its boot options and the names of its keys.
const HIDDEN: [&str; 3] = ["/dev/tty", "/proc/cmdline", "/proc/keys"];

#[derive(Clone, PartialEq)]
enum Mount {
    ReadOnly,
    Writable,
    /// A folder of the host, mounted by this option even where another mount shows it already.
    Again(&'static str),
    Link(PathBuf),
    /// This folder of the host, at another path.
    Private(PathBuf),
    /// A new file system, made by this option. It becomes read-only once it is filled.
    New(&'static str),
    /// A file that cannot be opened, over one that another mount would show.
    Hidden,
}

/// Sorted by path, so a folder comes before its contents.
type Mounts = BTreeMap<PathBuf, Mount>;

/// Bubblewrap's options for `access`, the installed software and these `settings`.
pub(super) fn options(
    access: &Access,
    search_path: &[PathBuf],
    settings: &[PathBuf],
) -> Vec<OsString> {
    let mounts = without_redundant(wanted(access, search_path, settings));
    let mut options = Vec::new();
    let mut push = |words: &[&dyn AsRef<OsStr>]| {
        options.extend(words.iter().map(|word| word.as_ref().to_owned()))
    };
    for (path, mount) in &mounts {
        match mount {
            Mount::ReadOnly => push(&[&"--ro-bind", path, path]),
            Mount::Writable => push(&[&"--bind", path, path]),
            Mount::Again(option) => push(&[option, path, path]),
            Mount::Link(target) => push(&[&"--symlink", target, path]),
            Mount::Private(folder) => push(&[&"--bind", folder, path]),
            Mount::New(option) => push(&[option, path]),
            Mount::Hidden => push(&[&"--ro-bind", &"/dev/null", path]),
        }
    }
    for (path, _) in mounts
        .iter()
        .filter(|(_, mount)| matches!(mount, Mount::New(_)))
    {
        push(&[&"--remount-ro", path]);
    }
    if mounts.get(Path::new("/")) != Some(&Mount::Writable) {
        push(&[&"--remount-ro", &"/"]);
    }
    options
}

fn wanted(access: &Access, search_path: &[PathBuf], settings: &[PathBuf]) -> Mounts {
    let mut mounts = Mounts::new();
    if let Some(folder) = &access.temporary {
        for path in ["/tmp", "/dev/shm"] {
            mounts.insert(path.into(), Mount::Private(folder.clone()));
        }
    }
    let software = installed::software(search_path, access);
    let read = software
        .iter()
        .chain(settings)
        .chain(access.readable())
        .map(|path| (path, Mount::ReadOnly));
    let write = access.write.iter().map(|path| (path, Mount::Writable));
    let temporary = (access.temporary.iter()).map(|path| (path, Mount::Link("/tmp".into())));
    for (path, mount) in read.chain(write).chain(temporary) {
        if path.exists()
            && let Ok(real) = path.canonicalize()
        {
            if real != *path {
                add_links(path, &mut mounts, MAX_LINKS);
            }
            mounts.insert(real, mount);
        }
    }
    for folder in search_path {
        let links = installed::interpreters(folder).filter(|program| program.is_symlink());
        links.for_each(|link| add_links(&link, &mut mounts, MAX_LINKS));
        add_links(folder, &mut mounts, MAX_LINKS);
    }
    add_protected(access, &mut mounts);
    mount_usr_whole(&mut mounts);
    mounts.insert("/proc".into(), Mount::New("--proc"));
    mounts.insert("/dev".into(), Mount::New("--dev"));

    // A read-only mount does not stop a connection to a socket, and older kernels have no other way.
    let listening = procfs::net::unix()
        .into_iter()
        .flatten()
        .filter_map(|socket| socket.path);
    let sockets = listening.chain(access.sockets.iter().cloned());
    let sockets = sockets
        .filter(|path| path.is_absolute())
        .flat_map(|path| path.canonicalize());
    let sockets = sockets.filter(|path| path.metadata().is_ok_and(|it| it.file_type().is_socket()));
    let others = HIDDEN
        .map(PathBuf::from)
        .into_iter()
        .filter(|path| path.exists());
    mounts.extend(sockets.chain(others).map(|path| (path, Mount::Hidden)));
    mounts
}

/// Makes the protected folders read-only. Those around them become mounts, which cannot be renamed.
fn add_protected(access: &Access, mounts: &mut Mounts) {
    let writable = access.writable();
    let is_inside = |path: &&Path| {
        writable
            .iter()
            .any(|it| path.starts_with(it) && *path != it.as_path())
    };
    let folders = access.protected.iter().flat_map(|path| path.canonicalize());
    let folders = Vec::from_iter(folders.filter(|path| is_inside(&path.as_path())));
    for path in (folders.iter()).flat_map(|folder| folder.ancestors().take_while(is_inside)) {
        let is_protected = folders.iter().any(|folder| path.starts_with(folder));
        let option = if is_protected { "--ro-bind" } else { "--bind" };
        mounts.insert(path.to_owned(), Mount::Again(option));
    }
}

/// Each mount delays the start, and most of `/usr` is wanted. So it is mounted whole, and what else
/// it holds is covered, unless some other path there is wanted.
fn mount_usr_whole(mounts: &mut Mounts) {
    let mut covers = Vec::new();
    for folder in USR.map(Path::new) {
        if folder.ancestors().any(|it| mounts.contains_key(it)) || folder.is_symlink() {
            return;
        }
        let Ok(entries) = folder.read_dir() else {
            return;
        };
        for path in entries.flatten().map(|entry| entry.path()) {
            let first_inside = mounts.range(path.clone()..).next();
            match first_inside.filter(|(inner, _)| inner.starts_with(&path)) {
                _ if USR.iter().any(|it| path == Path::new(it)) || path.is_symlink() => {}
                Some((inner, _)) if *inner == path => {}
                Some(_) => return,
                None if path.read_dir().is_ok_and(|mut it| it.next().is_none()) => {}
                None if path.is_dir() => covers.push((path, Mount::New("--tmpfs"))),
                None => covers.push((path, Mount::Hidden)),
            }
        }
    }
    mounts.insert("/usr".into(), Mount::ReadOnly);
    mounts.extend(covers);
}

/// Adds each link that is followed on the way to `path`.
fn add_links(path: &Path, mounts: &mut Mounts, depth: usize) {
    for part in path.ancestors().filter(|_| depth > 0) {
        if let (Ok(target), Some(parent), Some(name)) =
            (fs::read_link(part), part.parent(), part.file_name())
            && let Ok(parent) = parent.canonicalize()
            && mounts
                .insert(parent.join(name), Mount::Link(target.clone()))
                .is_none()
        {
            add_links(&parent.join(target), mounts, depth - 1);
        }
    }
}

/// Drops what an enclosing mount provides already.
fn without_redundant(wanted: Mounts) -> Mounts {
    let mut needed = Mounts::new();
    for (path, mount) in wanted {
        let enclosing = path
            .ancestors()
            .find_map(|folder| needed.get_key_value(folder));
        match (enclosing, &mount) {
            (Some((_, Mount::ReadOnly | Mount::Writable)), Mount::ReadOnly | Mount::Link(_))
            | (Some((_, Mount::Writable)), Mount::Writable)
            | (None | Some((_, Mount::Private(_) | Mount::New("--tmpfs"))), Mount::Hidden) => {
                continue;
            }
            // A socket in the temporary folder, whose path is a link to `/tmp`. A command made it,
            // so it need not be hidden.
            (Some((_, Mount::Link(_))), Mount::Hidden) => continue,
            (Some((folder, Mount::Private(private))), _) => {
                // Commands can write here. Bubblewrap must not follow a link of theirs when it
                // makes a mount point, so the first level is a mount, which they cannot replace.
                let name = path.iter().nth(folder.iter().count()).unwrap_or_default();
                if private.join(name).is_symlink() {
                    let _ = fs::remove_file(private.join(name));
                }
                needed.insert(folder.join(name), Mount::New("--tmpfs"));
            }
            _ => {}
        }
        needed.insert(path, mount);
    }
    needed
}
