//! Where each page is, from the site's root. People link to these, so they never change.

use evcat_codegen::emit::address::{folder, slug};

pub fn controller(catalog: &str) -> String {
    format!("{}/index.html", folder(catalog))
}

pub fn reason_list(catalog: &str) -> String {
    format!("{}/reasons/index.html", folder(catalog))
}

pub fn reason(catalog: &str, reason: &str) -> String {
    format!("{}/reasons/{}.html", folder(catalog), reason_name(reason))
}

/// The name of a reason's page, and its anchor in the list.
pub fn reason_name(reason: &str) -> String {
    // `index` is the list's name, in any case on some file systems.
    let suffix = if reason.eq_ignore_ascii_case("index") { "~" } else { "" };
    slug(reason) + suffix
}

/// The way from a page to the root.
pub fn root_from(page: &str) -> String {
    "../".repeat(page.matches('/').count())
}
