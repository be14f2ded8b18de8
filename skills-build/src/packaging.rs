//! Keeps `cargo package` from making a library smaller without a word.
//!
//! Cargo leaves out folders that hold a `Cargo.toml`, dot-folders outside git, and whatever git or
//! the manifest excludes. A build from source warns of the first two. The build with which Cargo
//! verifies a package compares its skills with those of the source, which catches them all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use skills_core::{Index, Skill};

use crate::{Diagnostic, Error, Loaded, Loader};

const MANIFEST: &str = "Cargo.toml";
/// What Cargo calls the author's manifest inside a package.
const ORIGINAL_MANIFEST: &str = "Cargo.toml.orig";

/// Adds warnings to `loaded`, which `loader` has just read for the crate in `package`.
pub(crate) fn check(package: &Path, loader: &Loader, loaded: &mut Loaded) -> Result<(), Error> {
    let is_being_verified = package
        .parent()
        .is_some_and(|parent| parent.ends_with("package"));
    let warnings = match fs::read(package.join(ORIGINAL_MANIFEST)) {
        Ok(manifest) if is_being_verified => verify(package, &manifest, loader, &loaded.index)?,
        Ok(_) => Vec::new(),
        Err(_) => predict(package, &loader.roots(), &loaded.index),
    };
    if !warnings.is_empty() {
        // Cargo would otherwise go on showing them after `publish = false` is added.
        println!("cargo::rerun-if-changed={MANIFEST}");
    }
    loaded.diagnostics.splice(0..0, warnings);
    Ok(())
}

fn verify(
    package: &Path,
    manifest: &[u8],
    loader: &Loader,
    packaged: &Index,
) -> Result<Vec<Diagnostic>, Error> {
    let Some(source) = find_source(package, manifest) else {
        let warning = Diagnostic::warning(
            MANIFEST,
            "cannot find this package's source, to check that no skill was left out",
        );
        return Ok(vec![warning.with_help(
            "compare `cargo package --list` with `skills check --files`",
        )]);
    };
    let roots = loader.given_roots();
    let whole = Loader::new(&roots).relative_to(source).load()?.index;
    let kept: BTreeSet<_> = packaged
        .skills()
        .flat_map(|skill| paths(&roots, skill))
        .collect();
    let lost = whole
        .skills()
        .flat_map(|skill| paths(&roots, skill))
        .filter(|path| !kept.contains(path));
    let error = |path| {
        Diagnostic::error(path, "the package leaves out this part of the skills").with_help(
            "Cargo omits a folder that holds a `Cargo.toml`, a dot-folder outside git, and what git or the manifest \
             excludes: remove the cause, or list this under `exclude` in skills.yaml",
        )
    };
    let errors: Vec<_> = lost.map(error).collect();
    if errors.is_empty() {
        Ok(Vec::new())
    } else {
        Err(Error::new(errors))
    }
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
    let mut visible =
        children.filter(|child| !is_hidden(&child.path()) && child.file_name() != "target");
    visible.find_map(|child| find_member(&child.path(), manifest, depth))
}

fn predict(package: &Path, roots: &[PathBuf], index: &Index) -> Vec<Diagnostic> {
    if is_private(package) {
        return Vec::new();
    }
    let keeps_hidden = package
        .ancestors()
        .any(|folder| folder.join(".git").exists())
        || setting(package, "include").is_some();
    let mut parts = BTreeSet::new();
    for path in index.skills().flat_map(|skill| paths(roots, skill)) {
        let inside = path
            .strip_prefix(package)
            .into_iter()
            .flat_map(Path::ancestors);
        parts.extend(
            inside
                .filter(|part| part.file_name().is_some())
                .map(Path::to_owned),
        );
    }
    let warning = |part: PathBuf| {
        let (cause, fix) = if package.join(&part).join(MANIFEST).exists() {
            ("it holds a `Cargo.toml`", "rename that file")
        } else if is_hidden(&part) && !keeps_hidden {
            ("it is hidden and not in git", "commit it to git")
        } else {
            return None;
        };
        let warning = Diagnostic::warning(
            part,
            format!("`cargo package` would leave this out, as {cause}"),
        );
        Some(warning.with_help(format!(
            "{fix}, or set `publish = false` if the crate is never packaged"
        )))
    };
    parts.into_iter().filter_map(warning).collect()
}

/// A skill's file and its supporting files.
fn paths(roots: &[PathBuf], skill: Skill<'_>) -> Vec<PathBuf> {
    let file = roots[skill.root()].join(skill.path());
    let supporting = skill.files().map(|(path, _)| file.with_file_name(path));
    supporting.chain([file.clone()]).collect()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the crate, or the workspace from which it inherits, says `publish = false`.
fn is_private(package: &Path) -> bool {
    let mut value = setting(package, "publish");
    if value.as_ref().is_some_and(|own| own.contains("workspace")) {
        value = package
            .ancestors()
            .skip(1)
            .find_map(|folder| setting(folder, "publish"));
    }
    value.is_some_and(|value| value.starts_with("=false") || value.starts_with("=[]"))
}

/// The rest of the manifest's line for `key`, without spaces. Cargo does not pass these keys to a
/// build script, and a TOML parser is too much to compile for the sake of a warning.
fn setting(folder: &Path, key: &str) -> Option<String> {
    let manifest = fs::read_to_string(folder.join(MANIFEST)).ok()?;
    let mut rests = manifest
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix(key)?.replace(' ', "")));
    rests.find(|rest| rest.starts_with(['=', '.']))
}
