//! The files that programs need in order to run.
//!
//! The lists are narrow on purpose. `/etc`, `/opt`, `/usr/src` and `/proc` hold applications and
//! their secrets, and so do the folders around `~/.cargo/bin` and `~/.local/bin`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::Access;

const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store /var/cache/fontconfig \
    /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include /usr/share \
    /usr/local/bin /usr/local/sbin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/share \
    /var/lib/libreoffice /var/lib/ghostscript /var/lib/texmf /sys/devices/system/cpu";

/// The entries of `/etc`, each with any version after it, as in `python3.12`.
const SETTINGS: &str = "alternatives crypto-policies fonts ImageMagick java ld-musl ld.so.cache \
    ld.so.preload libreoffice locale localtime magic matplotlibrc mime.types nsswitch.conf os-release papersize \
    perl python texmf timezone";

/// Entries of `/etc` whose neighbours, such as `passwd-` and `ssl/private`, must stay out.
const EXACT_SETTINGS: &str = "group passwd ssl/certs ssl/openssl.cnf pki/tls/openssl.cnf";

/// What the programs in `<prefix>/bin` need from their prefix.
const PREFIX_PARTS: &str = "bin lib lib64 libexec pyvenv.cfg Cellar";

/// Programs that are often links into another prefix, as in a virtual environment.
const INTERPRETERS: &str = "python python3 node ruby perl";

/// What programs need from `/etc`.
pub(super) fn settings() -> impl Iterator<Item = PathBuf> {
    within(Path::new("/etc"), EXACT_SETTINGS).chain(entries_starting_with("/etc", SETTINGS))
}

/// The system's software, and that of each installation on the search path.
pub(super) fn software(search_path: &[PathBuf], access: &Access) -> BTreeSet<PathBuf> {
    let mut paths: BTreeSet<_> = within(Path::new("/"), SYSTEM).collect();
    paths.extend(entries_starting_with("/opt", "libreoffice"));
    // Where `pip install --user` puts packages.
    paths.extend(std::env::home_dir().map(|home| home.join(".local/lib")));

    let writable = access.writable();
    let is_granted = |path: &Path| {
        writable
            .iter()
            .chain(&access.read)
            .any(|it| path.starts_with(it))
    };
    let mut homes_found = BTreeSet::new();
    for folder in search_path {
        let programs = interpreters(folder).flat_map(|link| link.canonicalize());
        let homes = programs.filter_map(|program| program.parent().map(Path::to_owned));
        if is_granted(folder) || folder.canonicalize().is_ok_and(|real| is_granted(&real)) {
            // A command or a skill's author may have made these links, to lead anywhere. So only
            // an installed interpreter counts, and only those of its folders that are not links.
            let prefixes =
                homes.filter(|home| home.ends_with("bin") && home.parent().is_some_and(is_prefix));
            paths.extend(
                prefixes
                    .flat_map(|home| installation(&home))
                    .filter(|part| !part.is_symlink()),
            );
        } else {
            let homes = homes
                .chain(folder.canonicalize())
                .filter(|home| !is_granted(home));
            homes_found.extend(homes);
        }
    }
    paths.extend(homes_found.iter().flat_map(|home| installation(home)));
    paths.retain(|path| !writable.iter().any(|open| path.starts_with(open)));
    paths
}

/// The interpreters in `folder`.
pub(super) fn interpreters(folder: &Path) -> impl Iterator<Item = PathBuf> {
    within(folder, INTERPRETERS).filter(|program| program.is_file())
}

fn entries_starting_with(folder: &str, starts: &str) -> impl Iterator<Item = PathBuf> {
    let entries = Path::new(folder).read_dir().into_iter().flatten().flatten();
    let is_wanted = move |name: &str| starts.split(' ').any(|start| name.starts_with(start));
    entries
        .filter(move |entry| is_wanted(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
}

/// The paths that the programs in one folder need. A folder that is not named `bin` or `sbin`,
/// such as a project or a home on the search path, is not made readable.
fn installation(programs: &Path) -> Vec<PathBuf> {
    let (Some(parent), Some(name)) = (programs.parent(), programs.file_name()) else {
        return Vec::new();
    };
    match name.to_str() {
        Some("bin") if is_prefix(parent) => within(parent, PREFIX_PARTS).collect(),
        Some("bin" | "sbin") => vec![programs.to_owned()],
        _ => Vec::new(),
    }
}

/// Whether an interpreter is installed here. A project with `bin` and `lib` folders has none.
fn is_prefix(folder: &Path) -> bool {
    interpreters(&folder.join("bin")).next().is_some()
}

fn within<'a>(folder: &'a Path, names: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    names.split_whitespace().map(|name| folder.join(name))
}
