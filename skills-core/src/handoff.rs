//! How a build script tells the macros where a compiled index is.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// The names of the environment variables that `embed` sets for one list of roots.
///
/// Cargo forgets a variable when the build script stops setting it, whereas a file in `OUT_DIR`
/// would linger and pass for fresh.
#[doc(hidden)]
#[derive(Debug)]
pub struct Handoff(u64);

impl Handoff {
    /// `skills`, `./skills/` and the absolute path all name the same root.
    pub fn new(package: &Path, roots: &[impl AsRef<Path>]) -> Self {
        // Both sides are built by one toolchain, so they agree on this hash.
        let mut hasher = DefaultHasher::new();
        for root in roots {
            let root = root.as_ref().to_string_lossy();
            for root in Self::split(&root) {
                package.join(root).hash(&mut hasher);
            }
        }
        Self(hasher.finish())
    }

    /// The roots that `text` lists, with `;` between them.
    pub fn split(text: &str) -> impl Iterator<Item = &str> {
        text.split(';')
            .map(str::trim)
            .filter(|root| !root.is_empty())
    }

    /// Holds the path of the index.
    pub fn index_variable(&self) -> String {
        format!("SKILLS_INDEX_{:016X}", self.0)
    }

    /// Is set in the profiles in which the binary follows edits.
    pub fn follow_variable(&self) -> String {
        format!("SKILLS_FOLLOW_{:016X}", self.0)
    }
}
