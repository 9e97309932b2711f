//! The way from files to checked catalogs: read, resolve, lint.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::Diagnostics;
use crate::model::Catalog;
use crate::project::Project;
use crate::source::SourceFile;
use crate::{Error, lint, read, resolve};

/// Reads files, and collects what is wrong with them.
#[derive(Default)]
pub struct Loader {
    pub diagnostics: Diagnostics,
    /// Every file that the result depends on.
    pub inputs: BTreeSet<PathBuf>,
    pub denies_warnings: bool,
}

impl Loader {
    pub fn read(&mut self, path: &Path) -> io::Result<Option<Arc<SourceFile>>> {
        self.inputs.insert(path.to_owned());
        read::encoding::read(path, &mut self.diagnostics)
    }

    /// Loads catalogs. Fails with every problem, the project file's too, if any is an error.
    pub fn catalogs(
        &mut self,
        paths: &[PathBuf],
        project: &Project,
    ) -> Result<Vec<Catalog>, Error> {
        let mut catalogs = Vec::new();
        for path in paths {
            let file = self.read(path).map_err(|error| Error::io("read", path, &error))?;
            catalogs.extend(file.and_then(|file| self.catalog(path, &file)));
        }
        lint::project(&catalogs, project, &mut self.diagnostics);
        self.diagnostics.settle(&project.lints);
        if self.denies_warnings {
            self.diagnostics.deny_warnings();
        }
        if self.diagnostics.has_errors() {
            return Err(std::mem::take(&mut self.diagnostics).into());
        }
        Ok(catalogs)
    }

    /// Loads as much of one catalog as is sound. It is whole only if no error was reported.
    pub fn catalog(&mut self, path: &Path, file: &Arc<SourceFile>) -> Option<Catalog> {
        let written = read::catalog_document(file, &mut self.diagnostics)?;
        let resolved = resolve::catalog(written, path, self);
        lint::catalog(&resolved, &mut self.diagnostics);
        Some(resolved.catalog)
    }
}
