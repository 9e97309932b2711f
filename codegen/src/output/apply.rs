//! A plan as changes to the disk.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use evcat_core::files::{is_staging_file, write_all};
use evcat_core::{Error, paths};

use super::plan::Plan;

/// What applying a plan did.
pub struct Applied {
    pub written: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    pub unchanged: usize,
}

impl Plan {
    pub fn apply(self) -> Result<Applied, Error> {
        if self.obstacles.has_errors() {
            return Err(self.obstacles.into());
        }
        let stale = self.files.values().filter(|file| !file.is_fresh());
        let stale: Vec<_> = stale.map(|file| (&*file.path, &*file.wanted)).collect();
        write_all(&stale)?;
        let orphans = self.orphans.iter().map(|orphan| &orphan.path);
        remove_leftovers(
            self.files.keys().chain(orphans).map(|path| paths::folder_of(path)).collect(),
        );
        let own = self.orphans.into_iter().filter(|orphan| orphan.is_own);
        let removed: Vec<_> = own.map(|orphan| orphan.path).collect();
        for path in &removed {
            fs::remove_file(path).map_err(|error| Error::io("remove", path, &error))?;
            // This fails, as it should, unless the orphan was the last thing in its folder.
            fs::remove_dir(paths::folder_of(path)).ok();
        }
        let written = stale.iter().map(|&(path, _)| path.to_owned()).collect();
        Ok(Applied { unchanged: self.files.len() - stale.len(), written, removed })
    }
}

/// What an interrupted run had staged.
fn remove_leftovers(folders: BTreeSet<&Path>) {
    let paths =
        folders.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_staging_file(path)) {
        fs::remove_file(path).ok();
    }
}
