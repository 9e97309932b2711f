//! Typed events for a Rust controller.

mod docs;
mod event;
mod format;
mod reason;
mod runtime;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::header;
use crate::ident;
use crate::model::Catalog;
use crate::project::Options;
use format::File;

pub fn render(catalog: &Catalog, options: &Options) -> String {
    let mut file = File::new(header::for_rust(catalog));
    event_type(&mut file);
    reason::write(catalog, &mut file);
    event::write(catalog, &mut file);
    if options.rust_runtime {
        runtime::write(catalog, &mut file);
    }
    file.finish()
}

fn event_type(file: &mut File) {
    file.item(&quote! {
        #[doc = " Whether an event needs a person."]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(dead_code)]
        pub enum EventType {
            #[doc = " A transition finished well."]
            Normal,
            #[doc = " A failure, a rejected input or a surprise."]
            Warning,
        }
    });
    file.item(&quote! {
        #[allow(dead_code)]
        impl EventType {
            #[doc = " The type as the API server spells it."]
            #[must_use]
            pub const fn as_str(self) -> &'static str {
                match self {
                    Self::Normal => "Normal",
                    Self::Warning => "Warning",
                }
            }
        }
    });
    file.item(&display_as_str(&quote!(EventType)));
}

fn display_as_str(name: &TokenStream) -> TokenStream {
    quote! {
        impl ::core::fmt::Display for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }
    }
}

fn variant_token(name: &str) -> Ident {
    ident::rust_token(&ident::rust_variant(name))
}

/// Lints on an enum whose names and prose are the catalog's, and of which a crate may use a part.
fn enum_lints() -> TokenStream {
    quote! {
        #[allow(dead_code, non_camel_case_types, rustdoc::bare_urls)]
        #[allow(clippy::doc_markdown, clippy::doc_link_with_quotes)]
        #[allow(clippy::enum_variant_names, clippy::upper_case_acronyms)]
    }
}

/// Lints on code that has one arm for each entry of the catalog, deprecated ones too.
fn table_lints() -> TokenStream {
    quote! {
        #[allow(dead_code, deprecated)]
        #[allow(clippy::match_same_arms, clippy::too_many_lines, clippy::unicode_not_nfc)]
    }
}
