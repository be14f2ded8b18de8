//! Asks the `git` program about a repository. Without it, git's defaults apply.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{env, io};

use skills_syntax::Diagnostic;

use crate::files::{FileDependencies, is_temporary};
use crate::roots;

pub(super) struct Repository {
    top: PathBuf,
    /// The file in which git lists what it tracks.
    index: PathBuf,
    /// The user's own rules, then the repository's private ones. Neither need exist.
    pub(super) rule_files: [PathBuf; 2],
    pub(super) ignores_case: bool,
    /// Listed only once a rule has matched something. Paths start at `top`.
    tracked: OnceCell<io::Result<BTreeSet<PathBuf>>>,
}

impl Repository {
    fn open(top: &Path, dependencies: &mut FileDependencies) -> io::Result<Self> {
        let (mut exclude, mut index) = (top.join(".git/info/exclude"), top.join(".git/index"));
        // In a worktree or a submodule, `.git` is a file that points elsewhere.
        if top.join(".git").is_file() {
            let paths = answer(top, "rev-parse --git-path info/exclude --git-path index")?;
            if let [first, second] = Vec::from_iter(paths.lines())[..] {
                (exclude, index) = (top.join(first), top.join(second));
            }
        }
        _ = dependencies.stat(&index);

        let user = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
        let mut excludes_file =
            PathBuf::from(user.unwrap_or("~/.config".into())).join("git/ignore");
        let mut ignores_case = false;
        let question = "config -z --get-regexp ^core.(excludesfile|ignorecase)$";
        for setting in answer(top, question)?.split_terminator('\0') {
            match setting.split_once('\n').unwrap_or((setting, "true")) {
                ("core.excludesfile", path) => excludes_file = path.into(),
                (_, on) => {
                    ignores_case = matches!(&*on.to_lowercase(), "true" | "yes" | "on" | "1")
                }
            }
        }
        Ok(Self {
            top: top.to_owned(),
            index,
            rule_files: [roots::resolve(&excludes_file, top), exclude],
            ignores_case,
            tracked: OnceCell::new(),
        })
    }

    /// Whether git tracks the file `path`, or a file in the folder `path`.
    pub(super) fn tracks(&self, path: &Path) -> bool {
        let list = || {
            let paths = git(&self.top, "ls-files -z")?;
            Ok(paths.split_terminator('\0').map(PathBuf::from).collect())
        };
        match (self.tracked.get_or_init(list), path.strip_prefix(&self.top)) {
            (Ok(tracked), Ok(path)) => {
                let next = tracked.range(path.to_owned()..).next();
                next.is_some_and(|next| next.starts_with(path))
            }
            _ => false,
        }
    }
}

/// The repositories that a walk has met, by their top folders.
#[derive(Default)]
pub(crate) struct Repositories(BTreeMap<PathBuf, Rc<Repository>>);

impl Repositories {
    pub(super) fn at(
        &mut self,
        top: &Path,
        dependencies: &mut FileDependencies,
    ) -> io::Result<Rc<Repository>> {
        if !self.0.contains_key(top) {
            let repository = Repository::open(top, dependencies)?;
            self.0.insert(top.to_owned(), Rc::new(repository));
        }
        Ok(Rc::clone(&self.0[top]))
    }

    /// The index of each repository in which a rule matched, so that `git add` can change the skills.
    /// Other indexes are not worth a rebuild after every commit.
    pub(crate) fn indexes_in_use(&self) -> impl Iterator<Item = PathBuf> {
        let asked = self.0.values().filter(|it| it.tracked.get().is_some());
        asked.map(|it| it.index.clone()).filter(|it| it.exists())
    }

    /// A warning for each repository in which a rule matched and git could not be asked.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.0.values().filter_map(|repository| {
            let cause = repository.tracked.get()?.as_ref().err()?;
            let message = format!("cannot ask git which files it tracks, so all that it would ignore stay out: {cause}");
            let help = "make `git ls-files` work here, or name the files under `force-include` in skills.yaml";
            Some(Diagnostic::warning(&repository.top, message).with_help(help).advisory().temporary(is_temporary(cause)))
        })
    }
}

/// What git prints. It is kept from running any program that the repository's settings name.
fn git(top: &Path, arguments: &str) -> io::Result<String> {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false"])
        .args(arguments.split(' '));
    git.env("GIT_ALLOW_PROTOCOL", "")
        .env("GIT_CEILING_DIRECTORIES", top.parent().unwrap_or(top));
    // A git hook that starts a build sets these to its own repository.
    for variable in [
        "GIT_DIR",
        "GIT_COMMON_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
    ] {
        git.env_remove(variable);
    }
    let output = git.current_dir(top).stdin(Stdio::null()).output()?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(complaint.lines().next().unwrap_or("")))
}

/// Empty if git is not installed or has no answer. A failure that may pass stays an error, since
/// going on without the user's rules would embed what they keep out.
fn answer(top: &Path, arguments: &str) -> io::Result<String> {
    match git(top, arguments) {
        Err(error) if !is_temporary(&error) => Ok(String::new()),
        result => result,
    }
}
