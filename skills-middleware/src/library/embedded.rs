//! What `skills!` expands to.

use std::sync::Arc;

use skills_core::Index;

use super::{Library, Skills, Version};

/// Uses a compiled index in place.
pub fn embedded(blob: &'static [u8]) -> Skills {
    Skills::new(Library::fixed(Arc::new(Version {
        index: open(blob),
        roots: Arc::default(),
    })))
}

/// Starts from a compiled index and follows its directories, if they are on this machine.
#[cfg_attr(not(feature = "watch"), expect(unused_variables))]
pub fn following(blob: &'static [u8], package: &str, roots: &[&str]) -> Skills {
    #[cfg(feature = "watch")]
    {
        let loader = skills_build::Loader::new(roots).relative_to(package);
        if loader.roots().iter().any(|root| root.is_dir()) {
            return super::watch::follow(open(blob), loader);
        }
    }
    embedded(blob)
}

fn open(blob: &'static [u8]) -> Index {
    Index::from_bytes(blob).expect("skills-build and skills-middleware must have the same version")
}
