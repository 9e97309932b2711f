//! Checks on the resolved model. To add one, write its file and call it from here.

mod alerts;
mod identifiers;
mod messages;
mod names;
mod reasons;
mod references;
mod todo;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use crate::diagnostic::{Code, Diagnostics};
use crate::model::Catalog;
use crate::project::Project;
use crate::resolve::Resolved;
use crate::source::Text;

pub use names::{is_label_name, is_metric_name};

pub fn catalog(resolved: &Resolved, diagnostics: &mut Diagnostics) {
    let catalog = &resolved.catalog;
    names::check(catalog, diagnostics);
    reasons::check(catalog, diagnostics);
    identifiers::check(catalog, diagnostics);
    messages::check(catalog, diagnostics);
    references::check(resolved, diagnostics);
    alerts::check(catalog, diagnostics);
    todo::check(catalog, diagnostics);
}

/// Checks what only the catalogs together, or with the project file, can get wrong.
pub fn project(catalogs: &[Catalog], project: &Project, diagnostics: &mut Diagnostics) {
    // Names become folders, and some file systems ignore case.
    let names = catalogs.iter().map(|catalog| (catalog.name.to_lowercase(), &catalog.name));
    for (first, again) in repeats(names) {
        diagnostics
            .report(Code::DuplicateName, again, format!("two catalogs are named `{again}`"))
            .related(&first.span, "the other one")
            .help("give one of them another `name`");
    }
    for catalog in catalogs {
        alerts::check_labels(catalog, &project.options.metrics, diagnostics);
    }
}

/// Each text whose key was seen before, after the first text with that key.
fn repeats<'a, K: Hash + Eq>(
    keyed: impl IntoIterator<Item = (K, &'a Text)>,
) -> Vec<(&'a Text, &'a Text)> {
    let mut seen = HashMap::new();
    let repeat = |(key, text)| match seen.entry(key) {
        Entry::Occupied(first) => Some((*first.get(), text)),
        Entry::Vacant(place) => {
            place.insert(text);
            None
        }
    };
    keyed.into_iter().filter_map(repeat).collect()
}
