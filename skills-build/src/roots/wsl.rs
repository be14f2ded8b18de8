//! Roots inside the Windows Subsystem for Linux.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const LABEL: &str = "WSL:";

/// The names under which Windows shares a distribution's files, with `/` for `\`.
const SHARES: [&str; 4] = [
    "//wsl.localhost/",
    "//wsl$/",
    "//?/UNC/wsl.localhost/",
    "//?/UNC/wsl$/",
];

/// A path in a WSL distribution. It displays as its label, such as `WSL:/home/me/skills`.
///
/// ```
/// use skills_build::WslPath;
///
/// let path = WslPath::parse(r"\\wsl.localhost\Ubuntu\home\me\skills").unwrap();
/// assert_eq!(path.distribution(), Some("Ubuntu"));
/// assert_eq!(path.to_string(), "WSL:/home/me/skills");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WslPath {
    distribution: Option<String>,
    /// From the distribution's root folder, and joined by `/`.
    path: String,
}

impl WslPath {
    /// Reads `WSL:/path`, `WSL:DISTRO:/path`, `\\wsl.localhost\DISTRO\path` or `\\wsl$\DISTRO\path`.
    pub fn parse(path: impl AsRef<Path>) -> Option<Self> {
        let text = path.as_ref().to_str()?.replace('\\', "/");
        let (distribution, path) = match strip_prefix(&text, LABEL) {
            Some(path) if path.starts_with('/') => (None, path),
            Some(rest) => rest
                .split_once(":/")
                .map(|(name, path)| (Some(name), path))?,
            None => {
                let rest = SHARES.iter().find_map(|share| strip_prefix(&text, share))?;
                let (name, path) = rest.split_once('/').unwrap_or((rest, ""));
                (Some(name), path)
            }
        };
        let folders = path.split('/').filter(|name| !name.is_empty());
        let is_valid = distribution.is_none_or(Self::is_distribution_name);
        is_valid.then(|| Self {
            distribution: distribution.map(str::to_owned),
            path: Vec::from_iter(folders).join("/"),
        })
    }

    /// Whether WSL allows `name`: letters, digits, `.`, `_` and `-`, and not like an option.
    pub fn is_distribution_name(name: &str) -> bool {
        name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    }

    /// The distribution, if the path names one.
    pub fn distribution(&self) -> Option<&str> {
        self.distribution.as_deref()
    }

    /// Places the path in `distribution`, unless it names its own.
    #[must_use]
    pub fn or_in(mut self, distribution: &str) -> Self {
        self.distribution
            .get_or_insert_with(|| distribution.to_owned());
        self
    }

    /// The path as a root for a [`Loader`](crate::Loader): its label, with any distribution.
    pub fn to_root(&self) -> PathBuf {
        match self.distribution() {
            Some(name) => format!("{LABEL}{name}:/{}", self.path).into(),
            None => self.to_string().into(),
        }
    }

    /// The path by which Windows reads it, once the distribution is known.
    fn to_windows(&self) -> Option<PathBuf> {
        let (distribution, path) = (self.distribution()?, self.path.replace('/', r"\"));
        Some(format!(r"\\wsl.localhost\{distribution}\{path}").into())
    }
}

impl fmt::Display for WslPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{LABEL}/{}", self.path)
    }
}

/// Where Windows reads `root`, if this is Windows and `root` is in WSL.
pub(crate) fn resolve(root: &Path) -> Option<PathBuf> {
    let path = WslPath::parse(root).filter(|_| cfg!(windows))?;
    path.to_windows()
        .or_else(|| path.or_in(DEFAULT_DISTRIBUTION.as_ref()?).to_windows())
}

/// Asked inside the distribution, because the output of `wsl.exe --list` is translated.
static DEFAULT_DISTRIBUTION: LazyLock<Option<String>> = LazyLock::new(|| {
    let mut wsl = Command::new("wsl.exe");
    wsl.args(["--exec", "printenv", "WSL_DISTRO_NAME"]);
    let output = wsl.stdin(Stdio::null()).output().ok()?;
    let name = String::from_utf8(output.stdout).ok()?.trim().to_owned();
    WslPath::is_distribution_name(&name).then_some(name)
});

/// Windows ignores case in these prefixes.
fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::WslPath;

    #[test]
    fn every_spelling_gives_the_same_share_and_label() {
        for spelling in [
            "WSL:Ubuntu-24.04:/home/me/my skills",
            "wsl:Ubuntu-24.04:/home//me/my skills/",
            r"\\wsl.localhost\Ubuntu-24.04\home\me\my skills",
            r"\\WSL$\Ubuntu-24.04\home\me/my skills",
            r"\\?\UNC\wsl.localhost\Ubuntu-24.04\home\me\my skills",
        ] {
            let path = WslPath::parse(spelling).unwrap().or_in("Debian");
            let share = path.to_windows().unwrap();
            assert_eq!(
                share.as_os_str(),
                r"\\wsl.localhost\Ubuntu-24.04\home\me\my skills"
            );
            assert_eq!(
                path.to_root().as_os_str(),
                "WSL:Ubuntu-24.04:/home/me/my skills"
            );
            assert_eq!(path.to_string(), "WSL:/home/me/my skills");
        }
    }

    #[test]
    fn a_label_has_no_share_until_it_has_a_distribution() {
        let path = WslPath::parse("WSL:/srv/a:/b").unwrap();
        assert_eq!(path.to_windows(), None);
        assert_eq!(path.or_in("Debian").distribution(), Some("Debian"));
    }

    #[test]
    fn other_paths_are_not_in_wsl() {
        for path in [
            "",
            "skills",
            "/home/me",
            r"C:\skills",
            r"\\server\share",
            r"\\wsl.localhost.example\x",
            "WSL:",
            "WSL:skills",
            "WSL:--unregister:/x",
            "WSL:a b:/x",
            r"\\wsl$\..\x",
            "wslé",
        ] {
            assert_eq!(WslPath::parse(path), None, "{path}");
        }
    }
}
