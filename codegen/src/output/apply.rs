//! A plan as changes to the disk.

use std::fs;
use std::path::PathBuf;

use evcat_core::files::write_all;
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
