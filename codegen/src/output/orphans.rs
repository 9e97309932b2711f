//! Generated files that nothing generates any more. Headers identify them, so no list is kept.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use evcat_core::files::{Disk, decode};
use evcat_core::model::Target;
use evcat_core::project::Project;
use evcat_core::{Error, header, paths};

/// Room for front matter before a header.
const HEAD_BYTES: u64 = 16 << 10;

pub struct Orphan {
    pub path: PathBuf,
    /// Its header leads to this very path. Otherwise somebody may have copied it here.
    pub is_own: bool,
}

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
        let is_own = places.iter().any(|place| place.path(&name) == path);
        // A folder outside the project may be shared with other projects.
        let is_ours =
            loaded.contains(&*name) || (project.is_whole && outputs.own_folders_hold(&path, &Disk));
        is_ours.then_some(Orphan { path, is_own })
    };
    Ok(candidates
        .into_iter()
        .filter(|path| !planned.contains(&**path))
        .filter_map(orphan)
        .collect())
}

/// The catalog that a file says it is generated from.
pub fn origin(path: &Path) -> Option<String> {
    let mut head = Vec::new();
    let file = fs::File::open(path.is_file().then_some(path)?).ok()?;
    file.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    header::catalog_name(&decode(&head).into_uniform())
}
