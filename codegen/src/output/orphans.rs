//! Generated files that nothing generates any more. Headers identify them, so no list is kept.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use evcat_core::files::{Disk, Files, decode, is_staging_file};
use evcat_core::model::Target;
use evcat_core::project::{Project, outputs_of_neighbours};
use evcat_core::{Error, header, paths};

/// Room for front matter before a header.
const HEAD_BYTES: u64 = 16 << 10;

pub struct Orphan {
    pub path: PathBuf,
    /// Its header leads to this very path. Otherwise somebody may have copied it here.
    pub is_own: bool,
}

/// `planned` has real paths.
pub fn find(
    project: &Project,
    only: &[Target],
    planned: &BTreeSet<&Path>,
) -> Result<Vec<Orphan>, Error> {
    let outputs = &project.settings.outputs;
    let mut places = outputs.destinations(only)?;
    let mut candidates = BTreeSet::new();
    if only.is_empty() {
        places.extend(outputs.usual_destinations());
        let folders: BTreeSet<_> = planned.iter().map(|path| paths::folder_of(path)).collect();
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
        candidates.extend(entries.map(|entry| entry.path()));
    }
    if project.is_whole {
        candidates.extend(places.iter().flat_map(|place| place.existing(&Disk)));
    }
    let loaded: HashSet<_> = project.catalogs.iter().map(|catalog| catalog.name.as_str()).collect();
    let orphan = |path: PathBuf| {
        let name = origin(&path)?;
        let real = Disk.real_path(&path);
        let is_own = places.iter().any(|place| Disk.real_path(&place.path(&name)) == real);
        // A folder outside the project may be shared with other projects.
        let is_ours =
            loaded.contains(&*name) || (project.is_whole && outputs.own_folders_hold(&real, &Disk));
        (is_ours && !planned.contains(&*real)).then_some((real, Orphan { path, is_own }))
    };
    candidates.retain(|path| !planned.contains(&**path) && !is_staging_file(path));
    let mut orphans: Vec<_> = candidates.into_iter().filter_map(orphan).collect();
    // One file may have been found by several ways.
    orphans.sort_by_cached_key(|(real, orphan)| (real.clone(), !orphan.is_own));
    orphans.dedup_by(|a, b| a.0 == b.0);
    if !orphans.is_empty() {
        let claimed = outputs_of_neighbours(&project.settings, &Disk);
        orphans.retain(|(real, _)| !claimed.contains(real));
    }
    Ok(orphans.into_iter().map(|(_, orphan)| orphan).collect())
}

/// The catalog that a file says it is generated from.
pub fn origin(path: &Path) -> Option<String> {
    let mut head = Vec::new();
    let file = fs::File::open(path.is_file().then_some(path)?).ok()?;
    file.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    header::catalog_name(&decode(&head).into_uniform())
}
