//! The folder that the site goes into. Only files that an earlier build wrote are replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use evcat_core::files::{decode, write_if_changed};
use evcat_core::{Error, paths};

use crate::frame::Files;

/// Lists the files that evcat wrote, one on each line, under [`HEADER`].
pub const MANIFEST: &str = ".evcat-site";
const HEADER: &str = "version: 1";

pub struct Folder {
    path: PathBuf,
    own_files: BTreeSet<String>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let manifest = decode(&fs::read(path.join(MANIFEST)).unwrap_or_default()).text;
        let listed = manifest.strip_prefix(HEADER);
        let is_inside = |file: &&str| !file.is_empty() && paths::only_descends(Path::new(file));
        let own_files =
            listed.unwrap_or_default().lines().filter(is_inside).map(str::to_owned).collect();
        let folder = Self { path: path.to_owned(), own_files };
        if listed.is_none() && path.exists() {
            for entry in path
                .read_dir()
                .map_err(|error| Error::io("use the folder", path, &error))?
                .flatten()
            {
                // A checkout of a branch for GitHub Pages has these.
                let name = entry.file_name().to_string_lossy().into_owned();
                if !name.starts_with('.') && name != "CNAME" {
                    return Err(folder.refusal(&name));
                }
            }
        }
        Ok(folder)
    }

    pub fn replace_with(&self, files: &Files) -> Result<(), Error> {
        let is_foreign = |file: &&String| {
            !self.own_files.contains(*file) && self.path.join(file).symlink_metadata().is_ok()
        };
        let (kept, foreign): (Vec<_>, Vec<_>) =
            files.keys().filter(is_foreign).partition(|file| *file == ".nojekyll");
        if let Some(file) = foreign.first() {
            return Err(self.refusal(file));
        }
        let wanted = || files.iter().filter(|(file, _)| !kept.contains(file));
        // evcat makes no link, and one could lead out of the folder.
        let ways = wanted()
            .map(|(file, _)| file.as_str())
            .chain([MANIFEST])
            .flat_map(|file| Path::new(file).ancestors());
        let ways: BTreeSet<_> = ways.filter(|way| !way.as_os_str().is_empty()).collect();
        if let Some(link) = ways.iter().find(|way| self.path.join(way).is_symlink()) {
            return Err(self.refusal(&paths::with_slashes(link)));
        }
        // Listed before they are written, so that a build that is interrupted can be run again.
        self.record(self.own_files.iter().chain(wanted().map(|(file, _)| file)))?;
        for stale in self.own_files.iter().filter(|file| !files.contains_key(*file)) {
            self.remove(stale);
        }
        for (file, content) in wanted() {
            let path = self.path.join(file);
            // A file is replaced and not rewritten, since it may be a hard link.
            fs::remove_file(&path).ok();
            let written = fs::create_dir_all(paths::folder_of(&path))
                .and_then(|()| content.write_to(&mut fs::File::create_new(&path)?));
            written.map_err(|error| Error::io("write", &path, &error))?;
        }
        self.record(wanted().map(|(file, _)| file))
    }

    /// Removes a file, and the folders that it leaves empty.
    fn remove(&self, file: &str) {
        let (path, root) = (self.path.join(file), self.path.canonicalize().unwrap_or_default());
        let is_inside =
            paths::folder_of(&path).canonicalize().is_ok_and(|real| real.starts_with(root));
        if is_inside && fs::remove_file(&path).is_ok() {
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.path);
            folders.try_for_each(fs::remove_dir).ok();
        }
    }

    fn record<'a>(&self, files: impl Iterator<Item = &'a String>) -> Result<(), Error> {
        let lines: Vec<_> =
            [HEADER].into_iter().chain(files.map(String::as_str)).chain([""]).collect();
        write_if_changed(&self.path.join(MANIFEST), &lines.join("\n"))
    }

    fn refusal(&self, file: &str) -> Error {
        let file = paths::display(&self.path.join(file));
        Error::usage(format!(
            "evcat did not write {file}, so nothing was changed; move it, or give `--out` a new folder"
        ))
    }
}
