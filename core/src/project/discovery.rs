//! Finds the project file and the catalogs.

use std::env;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostics};
use crate::files::{Files, Kind, Pattern};
use crate::paths;
use crate::source::Text;

pub const FILE_NAMES: [&str; 2] = ["evcat.yaml", "evcat.yml"];
pub const DEFAULT_PATTERN: &str = "catalog/*.yaml";

/// The project file in the current folder or the nearest one above it.
pub fn nearest_project_file(files: &dyn Files) -> Option<PathBuf> {
    let here = env::current_dir().ok()?;
    let mut candidates = here.ancestors().flat_map(|dir| FILE_NAMES.map(|name| dir.join(name)));
    candidates.find(|path| files.kind(path) == Some(Kind::File))
}

/// The nearest folder that has catalogs in the default place, within this repository.
pub fn nearest_default_root(files: &dyn Files) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    for dir in here.ancestors() {
        if !CatalogPatterns::usual(dir).files(files, &mut Diagnostics::default()).is_empty() {
            return dir.to_owned();
        }
        if files.kind(&dir.join(".git")).is_some() {
            break;
        }
    }
    here
}

/// Where a project's catalogs are. Each pattern comes with its text, if somebody wrote it.
pub struct CatalogPatterns(Vec<(Pattern, Option<Text>)>);

const PATTERN_HELP: &str =
    "give a path or a pattern such as `catalog/*.yaml`, relative to this file";

impl CatalogPatterns {
    pub fn usual(root: &Path) -> Self {
        Self(Pattern::new(root, DEFAULT_PATTERN).into_iter().map(|usual| (usual, None)).collect())
    }

    pub fn from_written(written: &[Text], root: &Path, diagnostics: &mut Diagnostics) -> Self {
        let compile = |text: &Text| {
            let pattern = Pattern::new(root, text).inspect_err(|cause| {
                let problem = format!("`{text}` is not a pattern: {cause}");
                diagnostics.report(Code::UnreadableFile, text, problem).help(PATTERN_HELP);
            });
            Some((pattern.ok()?, Some(text.clone())))
        };
        Self(written.iter().filter_map(compile).collect())
    }

    pub fn is_usual(&self) -> bool {
        matches!(self.0[..], [(_, None)])
    }

    /// Every file that matches, in a fixed order. A written pattern that finds none is reported.
    pub fn files(&self, files: &dyn Files, diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
        let mut all = Vec::new();
        for (pattern, written) in &self.0 {
            let found = pattern.files(files);
            if let Some(written) = written.as_ref().filter(|_| found.is_empty()) {
                let problem = format!("no file matches `{written}`");
                diagnostics.report(Code::UnreadableFile, written, problem).help(PATTERN_HELP);
            }
            all.extend(found.iter().map(|path| paths::absolute(path)));
        }
        all.sort();
        all.dedup();
        all
    }

    /// The pattern that would take a file at `path` for a catalog.
    pub fn matching(&self, path: &Path, files: &dyn Files) -> Option<&str> {
        let (_, written) = self.0.iter().find(|(pattern, _)| pattern.matches(path, files))?;
        Some(written.as_deref().unwrap_or(DEFAULT_PATTERN))
    }
}
