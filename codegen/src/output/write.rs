//! Writing, so that a reader sees the old file or the new one and never a part.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::{fs, process};

use evcat_core::{Error, paths};

use super::Plan;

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
        // Every file is staged before any is replaced, so a full disk changes nothing.
        let mut staged = Vec::new();
        let mut written = Vec::new();
        for (path, file) in self.files.iter().filter(|(_, file)| !file.is_fresh()) {
            let text = file.page.as_ref().map_or(&file.wanted, |page| &page.text);
            staged.push(Staged::new(path, text).map_err(|error| Error::io("write", path, &error))?);
            written.push(path.clone());
        }
        for (file, path) in staged.iter().zip(&written) {
            file.commit().map_err(|error| Error::io("write", path, &error))?;
        }
        let removed: Vec<_> =
            self.orphans.into_iter().filter(|o| o.is_own).map(|o| o.path).collect();
        for path in &removed {
            fs::remove_file(path).map_err(|error| Error::io("remove", path, &error))?;
            // This fails, as it should, unless the orphan was the last thing in its folder.
            fs::remove_dir(paths::folder_of(path)).ok();
        }
        Ok(Applied { unchanged: self.files.len() - written.len(), written, removed })
    }
}

/// Writes one file atomically. An unchanged one keeps its time, so that nothing is rebuilt.
pub fn write_if_changed(path: &Path, text: &str) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|current| current == text.as_bytes()) {
        return Ok(());
    }
    Staged::new(path, text).and_then(|file| file.commit()).map_err(|e| Error::io("write", path, &e))
}

/// A new file beside its destination. Unless committed, it is removed.
struct Staged {
    temporary: PathBuf,
    destination: PathBuf,
}

impl Staged {
    fn new(path: &Path, text: &str) -> io::Result<Self> {
        // Through a symbolic link, so that the link stays one.
        let destination = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(paths::folder_of(&destination))?;
        let name = destination.file_name().unwrap_or_default().to_string_lossy();
        let temporary = destination.with_file_name(format!(".{name}.evcat-{}", process::id()));
        let mut file = fs::File::create(&temporary)?;
        let staged = Self { temporary, destination };
        file.write_all(text.as_bytes())?;
        if let Ok(existing) = fs::metadata(&staged.destination) {
            file.set_permissions(existing.permissions())?;
        }
        Ok(staged)
    }

    fn commit(&self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.destination)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        fs::remove_file(&self.temporary).ok();
    }
}
