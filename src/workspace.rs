//! The project and the catalogs that a command works on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use evcat_core::Error;
use evcat_core::diagnostic::Diagnostics;
use evcat_core::load::Loader;
use evcat_core::model::Catalog;
use evcat_core::project::Project;

pub struct Workspace {
    pub project: Project,
    pub catalogs: Vec<Catalog>,
    /// Warnings only: an error fails the loading.
    pub diagnostics: Diagnostics,
    pub has_every_catalog: bool,
}

impl Workspace {
    /// Loads the `named` catalogs, or else all of the project's.
    pub fn load(
        project_file: Option<&Path>,
        named: &[PathBuf],
        deny_warnings: bool,
    ) -> Result<Self, Error> {
        let mut loader = Loader { denies_warnings: deny_warnings, ..Loader::default() };
        let project = project(project_file, &mut loader)?;
        let mut paths =
            if named.is_empty() { project.catalog_paths(&mut loader)? } else { named.to_vec() };
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(evcat_core::paths::absolute(path)));
        let catalogs = loader.catalogs(&paths, &project)?;
        let has_every_catalog = named.is_empty();
        Ok(Self { project, catalogs, diagnostics: loader.diagnostics, has_every_catalog })
    }

    /// Loads the project file alone.
    pub fn without_catalogs(project_file: Option<&Path>) -> Result<Self, Error> {
        let mut loader = Loader::default();
        let project = project(project_file, &mut loader)?;
        let catalogs = loader.catalogs(&[], &project)?;
        Ok(Self { project, catalogs, diagnostics: loader.diagnostics, has_every_catalog: false })
    }

    /// Gives findings the levels that the project and the command line ask for.
    pub fn settle(&self, found: &mut Diagnostics, deny_warnings: bool) {
        found.settle(&self.project.lints);
        if deny_warnings {
            found.deny_warnings();
        }
    }
}

pub fn project(file: Option<&Path>, loader: &mut Loader) -> Result<Project, Error> {
    match file.map(Path::to_owned).or_else(Project::find_file) {
        Some(file) => Project::load(&file, loader),
        None => Ok(Project::without_file(&Project::find_default_root())),
    }
}
