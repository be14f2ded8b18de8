//! The macros of `skills-middleware`, which re-exports and documents them.
//!
//! They never read a skill file. `skills_build::embed` compiles the directory, and the macros turn
//! its result into Rust items.

mod handle;
mod names;
mod roots;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// The expansion of `skills!`, which passes the path of its own crate before the roots.
#[doc(hidden)]
#[proc_macro]
pub fn embedded(input: TokenStream) -> TokenStream {
    parse_macro_input!(input with handle::expand).into()
}

/// The enum gets `ALL`, `as_str`, `AsRef<str>` and `Display`, and derives `Clone`, `Copy`, `Debug`,
/// `Eq`, `Ord` and `Hash`.
#[proc_macro_attribute]
pub fn skill_names(roots: TokenStream, item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as syn::DeriveInput);
    syn::parse(roots)
        .and_then(|roots| names::expand(&roots, &item))
        .unwrap_or_else(|error| {
            // The enum stays, so that its uses add no further errors.
            let error = error.into_compile_error();
            quote::quote!(#error #item)
        })
        .into()
}
