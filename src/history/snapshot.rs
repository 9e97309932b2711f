//! A commit in a temporary folder, where patterns and `use` work as they do in a checkout.
//!
//! YAML files start empty, and any file gets its content only when something has tried to read it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use evcat_core::project::FILE_NAMES;
use evcat_core::{Error, paths};
use tempfile::TempDir;

use super::git::{Commit, Entry};

pub struct Snapshot {
    commit: Commit,
    /// Without links in its path.
    top: PathBuf,
    unfilled: BTreeMap<PathBuf, Entry>,
    _folder: TempDir,
}

impl Snapshot {
    pub fn new(commit: Commit) -> Result<Self, Error> {
        let failure = |error| Error::io("write to", &std::env::temp_dir(), &error);
        let folder = tempfile::tempdir().map_err(failure)?;
        let top = folder.path().canonicalize().map_err(failure)?;
        let mut files = commit.files()?;
        files.retain(|entry| paths::only_descends(&entry.path));
        let (links, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|entry| entry.is_link);
        let unfilled: BTreeMap<_, _> =
            files.into_iter().map(|entry| (top.join(&entry.path), entry)).collect();
        let is_yaml = |path: &&PathBuf| {
            path.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json")
        };
        for path in unfilled.keys().filter(is_yaml) {
            // A name that this system cannot have is no catalog of this checkout's.
            fs::create_dir_all(paths::folder_of(path)).and_then(|()| fs::write(path, "")).ok();
        }
        let snapshot = Self { commit, top, unfilled, _folder: folder };
        snapshot.add_links(&links)?;
        Ok(snapshot)
    }

    fn add_links(&self, links: &[Entry]) -> Result<(), Error> {
        // Every folder is made first, so that none is made through a link.
        for link in links {
            fs::create_dir_all(paths::folder_of(&self.top.join(&link.path))).ok();
        }
        for link in links {
            let path = self.top.join(&link.path);
            let target = paths::absolute(
                &paths::folder_of(&path).join(&*String::from_utf8_lossy(&self.commit.read(link)?)),
            );
            // Elsewhere git itself checks a link out as a plain file.
            #[cfg(unix)]
            if target.starts_with(&self.top) {
                std::os::unix::fs::symlink(target, path).ok();
            }
        }
        Ok(())
    }

    /// Where a path of the working tree is here.
    pub fn place_of(&self, path: &Path) -> Result<PathBuf, Error> {
        let outside =
            || Error::usage(format!("{} is not in this git repository", paths::display(path)));
        let absolute = paths::absolute(path);
        Ok(self.top.join(absolute.strip_prefix(&self.commit.checkout).map_err(|_| outside())?))
    }

    /// The project file in `root`, or else the only one that has moved away since.
    pub fn project_file_for(&self, root: &Path) -> Option<PathBuf> {
        let is_project_file = |path: &Path| FILE_NAMES.iter().any(|name| path.ends_with(name));
        let has_moved = |entry: &Entry| {
            is_project_file(&entry.path) && !self.commit.checkout.join(&entry.path).exists()
        };
        let moved: Vec<_> = self
            .unfilled
            .iter()
            .filter(|(_, entry)| has_moved(entry))
            .map(|(path, _)| path)
            .collect();
        let beside = FILE_NAMES.iter().map(|name| root.join(name)).find(|file| file.is_file());
        beside.or_else(|| {
            (moved.len() == 1 && !root.join("catalog").exists()).then(|| moved[0].clone())
        })
    }

    /// Gives files their content, and says whether any of them still lacked it.
    pub fn fill(&mut self, files: &BTreeSet<PathBuf>) -> Result<bool, Error> {
        let before = self.unfilled.len();
        for file in files {
            let real = file.canonicalize().unwrap_or_else(|_| paths::absolute(file));
            if let Some(entry) = self.unfilled.remove(&real) {
                let content = self.commit.read(&entry)?;
                let written = fs::create_dir_all(paths::folder_of(&real))
                    .and_then(|()| fs::write(&real, content));
                written.map_err(|error| Error::io("write", &real, &error))?;
            }
        }
        Ok(self.unfilled.len() < before)
    }

    /// `text` with each path into the snapshot as git would write it, such as `main:catalog/a.yaml`.
    pub fn with_names_in(&self, commit: &str, text: &str) -> String {
        text.replace(&format!("{}/", paths::display(&self.top)), &format!("{commit}:"))
    }

    /// The same place in the working tree, for a path that a diagnostic shows.
    pub fn shown_in_checkout(&self, shown: &str) -> Option<String> {
        let path = paths::absolute(Path::new(shown));
        Some(paths::display(&self.commit.checkout.join(path.strip_prefix(&self.top).ok()?)))
    }
}
