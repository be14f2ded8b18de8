//! Keeps `cargo package` from making a library smaller in silence.
//!
//! Cargo leaves out folders that hold a `Cargo.toml`, dot-folders outside git, and whatever git or
//! the manifest excludes. The build with which Cargo verifies a package compares its skills with
//! those of the source, which catches them all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use skills_core::{Index, Skill};

use crate::{Diagnostic, Error, Loaded, Loader, embedded_files};

const MANIFEST: &str = "Cargo.toml";
/// What Cargo calls the author's manifest inside a package.
const ORIGINAL_MANIFEST: &str = "Cargo.toml.orig";

/// Checks `loaded`, which `loader` has just read, if `package` is one that Cargo is verifying.
pub(crate) fn check(package: &Path, loader: &Loader, loaded: &mut Loaded) -> Result<(), Error> {
    let is_being_verified = package.parent().is_some_and(|it| it.ends_with("package"));
    let manifest = fs::read(package.join(ORIGINAL_MANIFEST)).ok();
    let Some(manifest) = manifest.filter(|_| is_being_verified) else {
        return Ok(());
    };
    let Some(source) = find_source(package, &manifest) else {
        let message = "cannot find this package's source, to check that no skill was left out";
        let help = "compare `cargo package --list` with `skills check --files`";
        let warning = Diagnostic::warning(MANIFEST, message).with_help(help);
        loaded.diagnostics.insert(0, warning);
        return Ok(());
    };
    let roots = loader.given_roots();
    let files = |index: &Index| {
        let of_skill = |skill: Skill<'_>| embedded_files(&roots[skill.root()], skill);
        BTreeSet::from_iter(index.skills().flat_map(of_skill))
    };
    let whole = Loader::new(&roots).relative_to(source).load()?.index;
    let (wanted, packaged) = (files(&whole), files(&loaded.index));
    if wanted.is_subset(&packaged) {
        return Ok(());
    }
    let error = |path| {
        Diagnostic::error(path, "the package leaves out this part of the skills").with_help(
            "Cargo omits a folder that holds a `Cargo.toml`, a dot-folder outside git, and what git or the manifest \
             excludes: remove the cause, or list this under `exclude` in skills.yaml",
        )
    };
    Err(Error::new(
        wanted.difference(&packaged).map(error).collect(),
    ))
}

/// The crate that was packaged: around the target directory, or around where Cargo was started.
fn find_source(package: &Path, manifest: &[u8]) -> Option<PathBuf> {
    let started_in = env::var_os("PWD").map(PathBuf::from).unwrap_or_default();
    let workspaces = package.ancestors().skip(1).chain(started_in.ancestors());
    workspaces
        .filter(|folder| folder.join(MANIFEST).exists())
        .find_map(|folder| find_member(folder, manifest, 3))
}

fn find_member(folder: &Path, manifest: &[u8], depth: usize) -> Option<PathBuf> {
    if fs::read(folder.join(MANIFEST)).is_ok_and(|found| found == manifest) {
        return Some(folder.to_owned());
    }
    let depth = depth.checked_sub(1)?;
    let children = fs::read_dir(folder).ok()?.flatten();
    let is_searched = |name: &[u8]| !name.starts_with(b".") && name != b"target";
    children
        .filter(|child| is_searched(child.file_name().as_encoded_bytes()))
        .find_map(|child| find_member(&child.path(), manifest, depth))
}
