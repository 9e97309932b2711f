//! The entry points for build.rs.

use std::env;
use std::path::{Path, PathBuf};

use evcat_core::load::Loader;
use evcat_core::model::Target;
use evcat_core::project::Project;
use evcat_core::text::shell_word;
use evcat_core::{Error, paths};

use crate::emit;
use crate::output::{Plan, Scope, write_if_changed};

/// Generates `$OUT_DIR/<name>.rs` from a catalog. The path is relative to the package's root.
///
/// # Errors
///
/// If the catalog is invalid, or a file cannot be read or written.
pub fn build(catalog: impl AsRef<Path>) -> Result<(), Error> {
    Builder::new(catalog).build()
}

/// [`build`] with options.
///
/// ```no_run
/// evcat_codegen::Builder::new("catalog/widget.yaml")
///     .project("evcat.yaml")
///     .runtime(true)
///     .check_committed(true)
///     .build()?;
/// # Ok::<(), evcat_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is generated until `build` is called"]
pub struct Builder {
    catalog: PathBuf,
    project: Option<PathBuf>,
    runtime: Option<bool>,
    check_committed: bool,
    deny_warnings: bool,
}

impl Builder {
    /// Starts with the path of a catalog, relative to the package's root.
    pub fn new(catalog: impl AsRef<Path>) -> Self {
        Self {
            catalog: catalog.as_ref().to_owned(),
            project: None,
            runtime: None,
            check_committed: false,
            deny_warnings: false,
        }
    }

    /// Takes lint levels and output options from a project file. Otherwise none is read.
    pub fn project(mut self, path: impl AsRef<Path>) -> Self {
        self.project = Some(path.as_ref().to_owned());
        self
    }

    /// Implements the trait that evcat-runtime's recorder needs. Otherwise the code needs only `std`.
    pub fn runtime(mut self, enabled: bool) -> Self {
        self.runtime = Some(enabled);
        self
    }

    /// Fails the build when the catalog's committed outputs, such as the page, are stale or missing.
    ///
    /// They are where the project file puts them, or else in `generated/<name>/`.
    pub fn check_committed(mut self, enabled: bool) -> Self {
        self.check_committed = enabled;
        self
    }

    /// Fails the build on a warning. Otherwise Cargo shows it.
    pub fn deny_warnings(mut self, enabled: bool) -> Self {
        self.deny_warnings = enabled;
        self
    }

    /// Writes `$OUT_DIR/<name>.rs`, and tells Cargo which files it depends on.
    ///
    /// # Errors
    ///
    /// If the catalog is invalid, a check fails, or a file cannot be read or written.
    pub fn build(self) -> Result<(), Error> {
        let Some(out_dir) = env::var_os("OUT_DIR") else {
            return Err(Error::usage("OUT_DIR is not set; call evcat_codegen from a build script"));
        };
        let mut loader = Loader::default();
        let result = self.generate(Path::new(&out_dir), &mut loader);
        for path in &loader.inputs {
            println!("cargo:rerun-if-changed={}", path.display());
        }
        for line in loader.diagnostics.to_text(false).trim_end().lines() {
            println!("cargo:warning={line}");
        }
        result
    }

    fn generate(&self, out_dir: &Path, loader: &mut Loader) -> Result<(), Error> {
        let mut project = match &self.project {
            Some(path) => Project::load(path, loader)?,
            None => Project::without_file(Path::new("")),
        };
        loader.denies_warnings = self.deny_warnings;
        let catalogs = loader.catalogs(std::slice::from_ref(&self.catalog), &project)?;
        if self.check_committed {
            let plan =
                Plan::new(&catalogs, &project, Scope { only: &[], has_every_catalog: false })?;
            loader.inputs.extend(plan.paths().map(Path::to_owned));
            let drift = plan.drift(&self.mending_command());
            if drift.has_errors() {
                return Err(drift.into());
            }
        }
        project.options.rust_runtime = self.runtime.unwrap_or(project.options.rust_runtime);
        catalogs.iter().try_for_each(|catalog| {
            let code = emit::render(Target::Rust, catalog, &project.options)?;
            write_if_changed(&out_dir.join(format!("{}.rs", catalog.name)), &code)
        })
    }

    fn mending_command(&self) -> String {
        let word = |path: &Path| shell_word(&paths::display(path)).into_owned();
        match &self.project {
            Some(project) => {
                format!("evcat generate --project {} {}", word(project), word(&self.catalog))
            }
            None => format!("evcat generate {} --out generated", word(&self.catalog)),
        }
    }
}
