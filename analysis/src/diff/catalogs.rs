//! What changed between two versions of the catalogs.

use std::collections::BTreeSet;

use evcat_core::model::Catalog;
use evcat_core::project::Class;

use super::change::{Change, Changes};
use super::pairing::Pairing;
use super::{alerts, events};

/// Compares catalogs of the same name, or else of the same controller.
pub fn projects(old: &[Catalog], new: &[Catalog]) -> Vec<Change> {
    let pairing = Pairing::of(old, new).by(|each| &*each.name).by(|each| &*each.controller);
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
