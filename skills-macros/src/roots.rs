//! The directories that a macro names, and the `embed` call that compiled them.

use std::env;

use proc_macro2::Span;
use skills_core::Handoff;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, LitStr, Result, Token, bracketed, token};

/// `"a"`, `"a", "b"` or `["a", "b"]`.
pub(crate) struct Roots {
    pub(crate) paths: Vec<String>,
    pub(crate) span: Span,
}

impl Parse for Roots {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if input.peek(token::Bracket) {
            let inner;
            bracketed!(inner in input);
            return inner.parse();
        }
        if !input.peek(LitStr) {
            return Err(input.error("expected a directory as a string literal, such as \"skills\""));
        }
        let span = input.span();
        let literals = Punctuated::<LitStr, Token![,]>::parse_terminated(input)?;
        let paths = literals.iter().map(LitStr::value).collect();
        Ok(Self { paths, span })
    }
}

impl Roots {
    /// Finds what the build script left for these roots, or says which lines it lacks.
    pub(crate) fn handoff(&self) -> Result<Handoff> {
        let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let handoff = Handoff::new(package.as_ref(), &self.paths);
        match env::var_os(handoff.index_variable()) {
            Some(_) => Ok(handoff),
            None => Err(Error::new(self.span, self.missing_embed())),
        }
    }

    fn missing_embed(&self) -> String {
        let roots = match self.paths.as_slice() {
            [root] => format!("{root:?}"),
            roots => format!("{roots:?}"),
        };
        format!(
            "the build script does not embed {roots}\n\
             \n\
             add to build.rs, beside Cargo.toml:\n\
             \n    fn main() {{\n        skills_build::embed({roots});\n    }}\n\
             \n\
             and to Cargo.toml, from the same source as skills-middleware:\n\
             \n    [build-dependencies]\n    skills-build = \"{}\"\n ",
            env!("CARGO_PKG_VERSION"),
        )
    }
}
