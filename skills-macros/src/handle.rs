//! Expands `skills!` to a `Skills` handle on the embedded index.

use std::env;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Result, Token};

use crate::roots::Roots;

pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    // `$crate`, so that the expansion works when the dependency is renamed.
    let runtime: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let roots: Roots = input.parse()?;

    let variable = roots.variable("INDEX")?;
    let index = quote!(::core::include_bytes!(::core::env!(#variable)));

    // Deciding here, not at run time, keeps paths and the parser out of a release binary.
    if env::var_os(roots.variable("FOLLOW")?).is_none() {
        return Ok(quote!(#runtime::__private::embedded(#index)));
    }
    let paths = &roots.paths;
    Ok(quote! {
        #runtime::__private::following(#index, ::core::env!("CARGO_MANIFEST_DIR"), &[#(#paths),*])
    })
}
