//! The state of a walk over one root, and the steps that all its parts take.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use super::gitignore::Ignores;
use super::listing::{self, Entry, Kind};
use super::{File, Options, Root, Seen, Stamp, Tree, names};
use crate::{Diagnostic, Reason, limits, source};

/// Walks `root`. `was_skill` says whether a path held a valid skill at the last load.
pub(crate) fn discover(
    root: &Root,
    options: &Options,
    was_skill: &dyn Fn(&str) -> bool,
    seen: &mut Seen,
) -> Result<Tree, Diagnostic> {
    let real = locate(root, seen)?;
    let name = root
        .path
        .file_name()
        .or(real.file_name())
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let top = Folder {
        path: String::new(),
        name,
        depth: 0,
        ignores: Ignores::above(&real, seen)
            .map_err(|error| source::unreadable(&root.given, &error))?,
        real: real.clone(),
    };
    let mut walk = Walk {
        root,
        real_root: real,
        options,
        was_skill,
        seen,
        visited: HashSet::new(),
        pending: VecDeque::from([top]),
        used_includes: HashSet::new(),
        tree: Tree::default(),
    };
    while let Some(folder) = walk.pending.pop_front() {
        walk.search(folder);
    }
    walk.finish()
}

fn locate(root: &Root, seen: &mut Seen) -> Result<PathBuf, Diagnostic> {
    let shown = root.given.display();
    let error =
        |message: String, help: &str| Diagnostic::error(&root.given, message).with_help(help);
    match seen
        .stat(&root.path)
        .and_then(|metadata| Ok((metadata, root.path.canonicalize()?)))
    {
        Ok((metadata, real)) if metadata.is_dir() => {
            seen.inputs.insert(root.path.clone());
            Ok(real)
        }
        Ok(_) => Err(error(
            format!("`{shown}` is not a directory"),
            "name the directory that holds the skills",
        )),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            let help = match crate::WslPath::parse(&root.given) {
                Some(_) => {
                    "a root in WSL needs Windows, and a distribution that `wsl --list` shows".into()
                }
                None => format!("create `{}`, or correct the path", root.path.display()),
            };
            Err(error(
                format!("the skills directory `{shown}` does not exist"),
                &help,
            ))
        }
        Err(cause) => Err(source::unreadable(&root.given, &cause)),
    }
}

pub(super) struct Walk<'a> {
    pub(super) root: &'a Root,
    real_root: PathBuf,
    pub(super) options: &'a Options,
    pub(super) was_skill: &'a dyn Fn(&str) -> bool,
    pub(super) seen: &'a mut Seen,
    pub(super) visited: HashSet<PathBuf>,
    /// Linked folders wait here, so that a folder is known by its own path if it has one.
    pending: VecDeque<Folder>,
    pub(super) used_includes: HashSet<usize>,
    pub(super) tree: Tree,
}

pub(super) struct Folder {
    /// Relative to the root, which is itself empty.
    pub(super) path: String,
    pub(super) name: String,
    pub(super) real: PathBuf,
    pub(super) ignores: Ignores,
    depth: usize,
}

impl Folder {
    pub(super) fn path_of(&self, entry: &Entry) -> String {
        if self.path.is_empty() {
            entry.name.clone()
        } else {
            format!("{}/{}", self.path, entry.name)
        }
    }

    pub(super) fn child(&self, entry: &Entry) -> Self {
        Self {
            path: self.path_of(entry),
            name: entry.name.clone(),
            real: entry.real.clone(),
            ignores: self.ignores.unless_ignored(&entry.real, true),
            depth: self.depth + 1,
        }
    }
}

impl Walk<'_> {
    /// The entries of `folder`, whose own ignore rules then apply; `None` if it is a cache or the like.
    pub(super) fn open(&mut self, folder: &mut Folder) -> Result<Option<Vec<Entry>>, Diagnostic> {
        if folder.depth > limits::FOLDER_DEPTH {
            let error = Diagnostic::error(
                self.root.shown(&folder.path),
                "folder depth is over the limit of 32",
            );
            return Err(error.with_help(
                "flatten the folders, or list this one under `exclude` in skills.yaml",
            ));
        }
        let listed = self
            .seen
            .stat(&folder.real)
            .and_then(|_| listing::list(&folder.real));
        let entries = listed.map_err(|error| self.unreadable(&folder.path, &error))?;
        if folder.depth > 0
            && entries
                .iter()
                .any(|entry| names::marks_foreign_folder(&entry.lower_name))
        {
            return Ok(None);
        }
        let entered = folder.ignores.enter(&folder.real, &entries, self.seen);
        entered.map_err(|error| self.unreadable(&folder.path, &error))?;
        Ok(Some(entries))
    }

    pub(super) fn file(&mut self, path: String, real: &Path) -> Result<File, Diagnostic> {
        let metadata = self
            .seen
            .stat(real)
            .map_err(|error| self.unreadable(&path, &error))?;
        Ok(File {
            path,
            real: real.to_owned(),
            stamp: Stamp::of(&metadata),
        })
    }

    /// Where a link leads, and whether that is a folder.
    pub(super) fn resolve(&mut self, link: &Entry) -> io::Result<(PathBuf, bool)> {
        let is_folder = self.seen.stat(&link.real)?.is_dir();
        Ok((link.real.canonicalize()?, is_folder))
    }

    /// Queues the folder `target`, to which `link` leads.
    pub(super) fn follow(&mut self, parent: &Folder, link: &Entry, target: PathBuf) {
        if parent.real.starts_with(&target) || self.real_root.starts_with(&target) {
            return self.leave_out(&parent.path_of(link), Reason::AlreadyRead);
        }
        self.seen.inputs.insert(target.clone());
        let folder = parent.child(link);
        match Ignores::above(&target, self.seen) {
            Ok(ignores) => self.pending.push_back(Folder {
                real: target,
                ignores,
                ..folder
            }),
            Err(error) => self.fail(folder.path.clone(), self.unreadable(&folder.path, &error)),
        }
    }

    pub(super) fn is_excluded(&self, path: &str, entry: &Entry) -> bool {
        let is_folder =
            || entry.kind == Kind::Folder || (entry.kind == Kind::Link && entry.real.is_dir());
        self.options
            .exclude
            .iter()
            .any(|glob| glob.pattern.matches(path, &entry.name, is_folder()))
    }

    pub(super) fn leave_out(&mut self, path: &str, reason: Reason) {
        self.tree.left_out.push(self.root.left_out(path, reason));
    }

    pub(super) fn unreadable(&self, path: &str, error: &io::Error) -> Diagnostic {
        source::unreadable(&self.root.shown(path), error)
    }

    pub(super) fn fail(&mut self, path: String, error: Diagnostic) {
        self.tree.unreadable.push(path);
        self.tree.diagnostics.push(error);
    }

    fn finish(mut self) -> Result<Tree, Diagnostic> {
        crate::library::check_size(
            &self.root.given,
            self.tree.skills.len(),
            self.tree.skills.iter().map(super::Found::bytes),
        )?;
        self.tree
            .skills
            .sort_by(|a, b| a.file.path.cmp(&b.file.path));
        self.apply_includes();
        Ok(self.tree)
    }

    /// Keeps only the skills that `include` matches, if it matches any.
    fn apply_includes(&mut self) {
        let mut selecting = Vec::new();
        for (position, glob) in self.options.include.iter().enumerate() {
            if self
                .tree
                .skills
                .iter()
                .any(|skill| glob.pattern.covers(&skill.file.path, false))
            {
                selecting.push(&glob.pattern);
            } else if !self.used_includes.contains(&position) {
                self.tree.diagnostics.push(glob.unused.clone());
            }
        }
        // A misspelt glob must not let in every skill that it was meant to keep out.
        let limits_skills = !selecting.is_empty()
            || (self.used_includes.is_empty() && !self.options.include.is_empty());
        let is_out = |skill: &mut super::Found| {
            limits_skills
                && !selecting
                    .iter()
                    .any(|pattern| pattern.covers(&skill.file.path, false))
        };
        for skill in self.tree.skills.extract_if(.., is_out) {
            self.tree
                .left_out
                .push(self.root.left_out(&skill.file.path, Reason::Excluded));
        }
    }
}
