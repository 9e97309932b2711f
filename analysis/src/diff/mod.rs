//! What changed between two versions of a project's catalogs, and whom that breaks.

mod alerts;
mod events;
mod messages;
mod policy;
pub mod report;

use std::collections::BTreeSet;

use evcat_core::diagnostic::Place;
use evcat_core::model::Catalog;
use serde::Serialize;

pub use policy::Policy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Filters, alerts or routes stop working.
    Breaking,
    /// They work, but differently.
    Attention,
    /// Only callers of generated code notice.
    Code,
    /// Only those who match on a message's text notice.
    Message,
    Compatible,
}

/// Its serialised form is part of `evcat diff --format json`, so its keys are public.
#[derive(Serialize)]
pub struct Change {
    /// `catalog/kind/subject`, by which a project accepts it.
    pub id: String,
    pub catalog: String,
    pub kind: &'static str,
    pub class: Class,
    /// Whether it fails the command.
    pub breaking: bool,
    /// Why the project accepts it.
    pub accepted: Option<String>,
    /// A sentence, with names in backticks.
    pub message: String,
    #[serde(skip)]
    pub help: Option<String>,
    #[serde(skip)]
    pub place: Place,
}

/// Compares catalogs of the same name, or else of the same controller.
pub fn projects(old: &[Catalog], new: &[Catalog]) -> Vec<Change> {
    let pairing =
        Pairing::new(old, new, &[&|a, b| a.name == b.name, &|a, b| a.controller == b.controller]);
    let mut all: Vec<_> = pairing.pairs.iter().flat_map(|(old, new)| versions(old, new)).collect();
    for (sides, class, kind, what) in [
        (pairing.removed, Class::Breaking, "catalog-removed", "was removed"),
        (pairing.added, Class::Compatible, "catalog-added", "is new"),
    ] {
        for catalog in sides {
            let mut changes = Changes::of(catalog);
            changes.add(
                class,
                kind,
                &catalog.name,
                format!("The catalog `{}` {what}", catalog.name),
            );
            all.extend(changes.found);
        }
    }
    all.sort_by(|a, b| a.catalog.cmp(&b.catalog));
    all
}

/// Compares two files. Their names are taken to be those of copies, and so to mean nothing.
pub fn files(old: &Catalog, new: &Catalog) -> Vec<Change> {
    catalogs(old, Changes::of(new))
}

fn versions(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let mut changes = Changes::of(new);
    alerts::compare_generated(old, new, &mut changes);
    catalogs(old, changes)
}

fn catalogs(old: &Catalog, mut changes: Changes<'_>) -> Vec<Change> {
    let new = changes.catalog;
    events::compare(old, new, &mut changes);
    alerts::compare(old, new, &mut changes);
    if prose(old) != prose(new) {
        changes.add(
            Class::Compatible,
            "prose-changed",
            &new.name,
            "The text around the events changed".to_owned(),
        );
    }
    changes.found.sort_by(|a, b| (a.class, &a.id).cmp(&(b.class, &b.id)));
    changes.found.dedup_by(|a, b| a.id == b.id && a.message == b.message);
    changes.found
}

/// Without its order or its groups, which are no change.
fn prose(catalog: &Catalog) -> BTreeSet<String> {
    let of_groups =
        catalog.groups.iter().flat_map(|group| group.description.iter().chain(&group.notes));
    let nevers = catalog.never.iter().flat_map(|never| [&never.reason, &never.why]);
    let silent = catalog.silent.iter().flat_map(|silent| [&silent.kind, &silent.why]);
    let all = catalog
        .description
        .iter()
        .chain(&catalog.conventions)
        .chain(of_groups)
        .chain(nevers)
        .chain(silent);
    all.map(|text| evcat_core::text::one_line(text)).collect()
}

/// The changes to one catalog.
struct Changes<'a> {
    catalog: &'a Catalog,
    found: Vec<Change>,
}

impl<'a> Changes<'a> {
    fn of(catalog: &'a Catalog) -> Self {
        Self { catalog, found: Vec::new() }
    }

    /// The change points at the catalog's file until it is given a better place.
    fn add(
        &mut self,
        class: Class,
        kind: &'static str,
        subject: &str,
        message: String,
    ) -> &mut Change {
        let (catalog, index) = (self.catalog.name.to_string(), self.found.len());
        self.found.push(Change {
            id: format!("{catalog}/{kind}/{subject}"),
            catalog,
            kind,
            class,
            breaking: class == Class::Breaking,
            accepted: None,
            message,
            help: None,
            place: Place::File(self.catalog.file().to_owned()),
        });
        &mut self.found[index]
    }
}

impl Change {
    fn at(&mut self, place: impl Into<Place>) -> &mut Self {
        self.place = place.into();
        self
    }
}

type Likeness<'a, T> = &'a dyn Fn(&T, &T) -> bool;

struct Pairing<'a, T> {
    pairs: Vec<(&'a T, &'a T)>,
    removed: Vec<&'a T>,
    added: Vec<&'a T>,
}

impl<'a, T> Pairing<'a, T> {
    /// Each test pairs what the ones before it left over.
    fn new(
        old: impl IntoIterator<Item = &'a T>,
        new: impl IntoIterator<Item = &'a T>,
        tests: &[Likeness<'_, T>],
    ) -> Self {
        let (mut removed, mut added): (Vec<_>, Vec<_>) =
            (old.into_iter().collect(), new.into_iter().collect());
        let mut pairs = Vec::new();
        for is_alike in tests {
            removed.retain(|&old| {
                let found = added.iter().position(|new| is_alike(old, new));
                pairs.extend(found.map(|index| (old, added.remove(index))));
                found.is_none()
            });
        }
        Self { pairs, removed, added }
    }
}

/// Whether two texts differ in more than where their lines break.
fn is_reworded(old: Option<&str>, new: Option<&str>) -> bool {
    !old.unwrap_or_default().split_whitespace().eq(new.unwrap_or_default().split_whitespace())
}
