//! Generated files that nothing generates any more. Headers identify them, so no list is kept.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use evcat_core::model::Catalog;
use evcat_core::project::{Destination, Project};
use evcat_core::{header, paths};

use super::{Plan, Scope, uniform};

/// Room for front matter before a header.
const HEAD_BYTES: u64 = 16 << 10;

pub struct Orphan {
    pub path: PathBuf,
    /// Its header leads to this very path. Otherwise somebody may have copied it here.
    pub is_own: bool,
}

pub fn find(
    plan: &Plan,
    catalogs: &[Catalog],
    project: &Project,
    destinations: &[Destination],
    scope: Scope<'_>,
) -> Vec<Orphan> {
    let mut places = destinations.to_vec();
    let mut candidates = BTreeSet::new();
    if scope.only.is_empty() {
        places.extend(project.usual_destinations());
        let folders: BTreeSet<_> = plan.paths().map(paths::folder_of).collect();
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
        candidates.extend(entries.map(|entry| entry.path()));
    }
    if scope.has_every_catalog {
        candidates.extend(places.iter().flat_map(Destination::existing));
    }

    let orphan = |path: PathBuf| {
        let name = header::catalog_name(&head(&path)?)?;
        let is_loaded = catalogs.iter().any(|catalog| *catalog.name == name);
        let is_own = places.iter().any(|place| place.path(&name) == path);
        // A folder outside the project may be shared with other projects.
        let is_ours = is_loaded || (scope.has_every_catalog && project.contains(&path));
        is_ours.then_some(Orphan { path, is_own })
    };
    candidates
        .into_iter()
        .filter(|path| !plan.files.contains_key(path))
        .filter_map(orphan)
        .collect()
}

pub fn head(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    fs::File::open(path.is_file().then_some(path)?)
        .ok()?
        .take(HEAD_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(uniform(&bytes))
}
