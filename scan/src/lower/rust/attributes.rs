//! What Rust's attributes say about an item.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Item, Lit, Meta};

use crate::ir::Name;

pub fn of_item(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

/// Whether one is `#[test]`, such as `#[tokio::test]`, or a `cfg` that needs `test`.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    let is_test = |attribute: &Attribute| {
        attribute
            .path()
            .segments
            .last()
            .is_some_and(|last| last.ident == "test" || last.ident == "rstest")
    };
    attributes.iter().any(is_test) || arguments(attributes, &["cfg"]).any(needs_test)
}

fn needs_test(predicate: TokenStream) -> bool {
    let mut is_negated = false;
    predicate.into_iter().any(|token| match token {
        TokenTree::Ident(word) => {
            is_negated = word == "not";
            word == "test"
        }
        TokenTree::Group(inner) => !is_negated && needs_test(inner.stream()),
        _ => false,
    })
}

/// The file in `#[path = "…"]`.
pub fn path(attributes: &[Attribute]) -> Option<String> {
    attributes.iter().find_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            syn::Expr::Lit(syn::ExprLit { lit: Lit::Str(file), .. }) => Some(file.value()),
            _ => None,
        },
        _ => None,
    })
}

/// The derived methods that give the name of an enum's variant.
pub fn naming_methods(attributes: &[Attribute]) -> impl Iterator<Item = &'static str> {
    arguments(attributes, &["derive"]).flatten().filter_map(|token| match &*token.to_string() {
        "Display" => Some("to_string"),
        "AsRefStr" => Some("as_ref"),
        "IntoStaticStr" => Some("into"),
        _ => None,
    })
}

/// What those methods give, unless an attribute changes it in a way that is not followed.
pub fn variant_name(item: &syn::ItemEnum, variant: &syn::Variant) -> Option<Name> {
    const RENAMING: &[&str] = &["strum", "display"];
    if let Some(text) = arguments(&variant.attrs, RENAMING).flat_map(strings).last() {
        return (!text.contains('{')).then(|| text.into());
    }
    let mut styles = arguments(&item.attrs, RENAMING).flat_map(strings);
    styles.all(|style| style == "PascalCase").then(|| super::name(&variant.ident))
}

/// The string literals among `tokens`, at any depth.
pub fn strings(tokens: TokenStream) -> Vec<String> {
    let inside = |token| match token {
        TokenTree::Group(group) => strings(group.stream()),
        TokenTree::Literal(literal) => match Lit::new(literal) {
            Lit::Str(text) => vec![text.value()],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(inside).collect()
}

fn arguments(attributes: &[Attribute], names: &[&str]) -> impl Iterator<Item = TokenStream> {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists
        .filter(|list| names.iter().any(|name| list.path.is_ident(name)))
        .map(|list| list.tokens.clone())
}
