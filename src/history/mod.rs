//! A project's catalogs as they were at a commit.

mod git;
mod snapshot;

use std::path::{Path, PathBuf};

use evcat_core::diagnostic::{Diagnostics, Place};
use evcat_core::load::Loader;
use evcat_core::model::Catalog;
use evcat_core::project::Project;
use evcat_core::{Error, paths};

use snapshot::Snapshot;

pub struct Past {
    pub catalogs: Vec<Catalog>,
    snapshot: Snapshot,
}

impl Past {
    /// Keeps the catalogs that have the name or the file of one of `present`.
    pub fn narrow_to(&mut self, present: &[Catalog]) {
        self.catalogs.retain(|old| {
            let was_at = self.snapshot.shown_in_checkout(old.file());
            let is_gone = was_at.as_ref().is_none_or(|path| !Path::new(path).exists());
            present.iter().any(|new| {
                new.name == old.name
                    || (new.controller == old.controller && is_gone)
                    || was_at.as_deref() == Some(new.file())
            })
        });
    }

    /// Makes a place in the past the same file of the working tree.
    pub fn relocate(&self, place: &mut Place) {
        if let Some(shown) = self.snapshot.shown_in_checkout(place.path()) {
            *place = Place::File(shown);
        }
    }
}

/// The catalogs that the project had at `commit`, and those that stood where `others` are now.
pub fn catalogs_at(commit: &str, project: &Project, others: &[PathBuf]) -> Result<Past, Error> {
    let mut snapshot = Snapshot::new(git::Commit::find(commit, &paths::absolute(&project.root))?)?;
    let root = snapshot.place_of(&project.root)?;
    let own_file = project.file.as_deref().map(|file| snapshot.place_of(file)).transpose()?;
    let file = own_file.filter(|file| file.is_file()).or_else(|| snapshot.project_file_for(&root));
    let others =
        others.iter().map(|path| snapshot.place_of(path)).collect::<Result<Vec<_>, _>>()?;
    loop {
        let mut loader = Loader::default();
        let catalogs = load(file.as_deref(), &root, &others, &mut loader);
        // Each round can name more files to read: catalogs, and then what they use.
        if !snapshot.fill(&loader.inputs)? {
            let catalogs = catalogs.map_err(|error| {
                let said = snapshot.with_names_in(commit, &error.to_string());
                Error::usage(format!("the catalogs at `{commit}` do not load; compare with a commit where they do\n{said}"))
            })?;
            return Ok(Past { catalogs, snapshot });
        }
    }
}

fn load(
    file: Option<&Path>,
    root: &Path,
    others: &[PathBuf],
    loader: &mut Loader,
) -> Result<Vec<Catalog>, Error> {
    let project =
        file.map_or_else(|| Ok(Project::without_file(root)), |file| Project::load(file, loader))?;
    let mut files = listed_catalogs(&project);
    files.extend(others.iter().filter(|path| path.is_file()).cloned());
    files.sort();
    files.dedup();
    // Of the project file only the list of catalogs matters.
    loader.diagnostics = Diagnostics::default();
    as_they_were(&files, loader)
}

/// Having none is no fault here: they may all be new, or all removed.
pub fn listed_catalogs(project: &Project) -> Vec<PathBuf> {
    project.catalog_paths(&mut Loader::default()).unwrap_or_default()
}

/// Loads catalogs without lints, because what is past cannot be mended.
pub fn as_they_were(files: &[PathBuf], loader: &mut Loader) -> Result<Vec<Catalog>, Error> {
    let mut catalogs = Vec::new();
    for path in files {
        let file = loader.read(path).map_err(|error| Error::io("read", path, &error))?;
        catalogs.extend(file.and_then(|file| loader.catalog(path, &file)));
    }
    let errors = std::mem::take(&mut loader.diagnostics).without_lints();
    if errors.is_empty() { Ok(catalogs) } else { Err(errors.into()) }
}
