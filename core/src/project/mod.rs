//! The project: which catalogs there are, where their outputs go, and with which options.

mod discovery;
mod metrics;
mod options;
mod outputs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use discovery::FILE_NAMES;
pub use metrics::Metrics;
pub use options::Options;
pub use outputs::{Destination, with_name};

pub use crate::read::project::{Diff, Scan, Site, Wrapper};

use crate::diagnostic::{Code, Level};
use crate::load::Loader;
use crate::read::values::entries;
use crate::source::Text;
use crate::{Error, paths, read, resolve};

pub struct Project {
    /// What the project's paths are relative to.
    pub root: PathBuf,
    pub file: Option<PathBuf>,
    patterns: Option<Vec<Text>>,
    /// `None` for the default layout.
    listed_outputs: Option<Vec<Destination>>,
    /// Holds one folder per catalog in the default layout.
    out_dir: PathBuf,
    is_redirected: bool,
    pub schema_dir: Option<PathBuf>,
    pub options: Options,
    pub lints: BTreeMap<Code, Level>,
    pub scan: Scan,
    pub diff: Diff,
    pub site: Site,
}

impl Project {
    /// The project of a folder that has no project file.
    pub fn without_file(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            file: None,
            patterns: None,
            listed_outputs: None,
            out_dir: root.join("generated"),
            is_redirected: false,
            schema_dir: None,
            options: Options::default(),
            lints: BTreeMap::new(),
            scan: Scan::default(),
            diff: Diff::default(),
            site: Site::default(),
        }
    }

    /// Reads a project file. Its problems stay in `loader`, to be reported with the catalogs'.
    pub fn load(path: &Path, loader: &mut Loader) -> Result<Self, Error> {
        let source = loader.read(path).map_err(|error| Error::io("read", path, &error))?;
        let written = source.and_then(|file| {
            read::document::<read::project::Project>(&file, &mut loader.diagnostics)
        });
        let Some(written) = written.map(|written| written.value) else {
            return Err(std::mem::take(&mut loader.diagnostics).into());
        };
        let root = paths::folder_of(path);
        let lints = entries(written.lints.as_ref()).iter().filter_map(|(name, level)| {
            Some((resolve::lint_named(name, &mut loader.diagnostics)?, *level))
        });
        let lints = lints.collect();
        let outputs = written.outputs.as_ref();
        let listed_outputs = outputs.map(|outputs| outputs::listed(outputs, root));
        let mut options = Options::from_written(&written, root, loader);
        if let Some(listed) = &listed_outputs {
            outputs::check_paths(listed, &mut loader.diagnostics);
            options.rules_file = outputs::rules_file(listed, &mut loader.diagnostics);
        }
        Ok(Self {
            file: Some(path.to_owned()),
            schema_dir: outputs
                .and_then(|o| o.schemas.as_ref())
                .map(|dir| paths::resolve(root, dir)),
            patterns: written.catalogs.map(|patterns| patterns.0),
            listed_outputs,
            options,
            lints,
            scan: written.scan.unwrap_or_default(),
            diff: written.diff.unwrap_or_default(),
            site: written.site.unwrap_or_default(),
            ..Self::without_file(root)
        })
    }
}
