//! Where the controllers' source is, and what the scan cannot find out by itself.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostics};
use crate::files::Files;
use crate::model::Wrappers;
use crate::read::project as written;
use crate::read::values::{entries, items};
use crate::source::Text;
use crate::{paths, resolve};

#[derive(Default)]
pub struct Scan {
    pub roots: Vec<Roots>,
    pub wrappers: Wrappers,
    pub baseline: Option<PathBuf>,
    pub(super) written_baseline: Option<Text>,
}

/// The folders that hold one catalog's controller.
pub struct Roots {
    pub catalog: Text,
    /// Absolute and sorted.
    pub folders: Vec<PathBuf>,
    written: Vec<Text>,
}

impl Scan {
    pub(super) fn from_written(
        written: &written::Scan,
        root: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let roots = entries(written.roots.as_ref()).iter().map(|(catalog, folders)| {
            let folder = |name: &Text| paths::absolute(&paths::resolve(root, name));
            let mut written = folders.to_vec();
            written.sort_by_cached_key(folder);
            Roots {
                catalog: catalog.clone(),
                folders: written.iter().map(folder).collect(),
                written,
            }
        });
        Self {
            roots: roots.collect(),
            wrappers: resolve::wrappers(items(written.wrappers.as_ref()), diagnostics),
            baseline: written.baseline.as_ref().map(|file| paths::resolve(root, file)),
            written_baseline: written.baseline.clone(),
        }
    }

    pub fn roots_of(&self, catalog: &str) -> Option<&Roots> {
        self.roots.iter().find(|roots| *roots.catalog == *catalog)
    }
}

impl Roots {
    pub fn report_missing(&self, files: &dyn Files, diagnostics: &mut Diagnostics) {
        for (name, _) in
            self.written.iter().zip(&self.folders).filter(|(_, at)| files.kind(at).is_none())
        {
            diagnostics
                .report(Code::UnreadableFile, name, format!("`{name}` does not exist"))
                .help("give the controller's folder, from the project file's");
        }
    }
}
