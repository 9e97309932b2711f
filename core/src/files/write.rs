//! Writing, so that a reader sees the old file or the new one and never a part.

use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use super::store::{Disk, Files};
use crate::{Error, paths};

const STAGING_MARK: &str = ".evcat-";

/// Every file is staged before any is replaced, so a full disk changes nothing.
pub fn write_all(files: &[(&Path, &str)]) -> Result<(), Error> {
    let failed = |path| move |error| Error::io("write", path, &error);
    let stage = |&(path, text)| Staged::new(path, text).map_err(failed(path));
    let staged = files.iter().map(stage).collect::<Result<Vec<_>, _>>()?;
    staged.iter().zip(files).try_for_each(|(file, (path, _))| file.commit().map_err(failed(path)))
}

/// An unchanged file keeps its time, so that nothing is rebuilt.
pub fn write_if_changed(path: &Path, text: &str) -> Result<(), Error> {
    let is_unchanged = fs::read(path).is_ok_and(|current| current == text.as_bytes());
    if is_unchanged { Ok(()) } else { write_all(&[(path, text)]) }
}

/// Whether `path` is one that a run stages a file in, and leaves behind if it is interrupted.
pub fn is_staging_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let process = name.rsplit_once(STAGING_MARK).map(|(_, process)| process);
    name.starts_with('.') && process.is_some_and(|process| process.parse::<u32>().is_ok())
}

/// A new file beside its destination. Unless committed, it is removed.
struct Staged<'a> {
    temporary: PathBuf,
    destination: PathBuf,
    text: &'a str,
}

impl<'a> Staged<'a> {
    fn new(path: &Path, text: &'a str) -> io::Result<Self> {
        // Through a symbolic link, so that the link stays one.
        let destination = Disk.real_path(path);
        fs::create_dir_all(paths::folder_of(&destination))?;
        let name = destination.file_name().unwrap_or_default().to_string_lossy();
        let temporary =
            destination.with_file_name(format!(".{name}{STAGING_MARK}{}", process::id()));
        let staged = Self { temporary, destination, text };
        staged.fill()?;
        Ok(staged)
    }

    fn fill(&self) -> io::Result<()> {
        let mut file = fs::File::create(&self.temporary)?;
        file.write_all(self.text.as_bytes())?;
        let existing = fs::metadata(&self.destination);
        existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))
    }

    fn commit(&self) -> io::Result<()> {
        let rename = || fs::rename(&self.temporary, &self.destination);
        match rename() {
            // Another run took it for a leftover.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.fill().and_then(|()| rename())
            }
            outcome => outcome,
        }
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        fs::remove_file(&self.temporary).ok();
    }
}
