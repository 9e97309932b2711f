//! Finds the project file and the catalogs.

use std::env;
use std::path::{Path, PathBuf};

use super::Project;
use crate::diagnostic::Code;
use crate::load::Loader;
use crate::{Error, paths};

pub const FILE_NAMES: [&str; 2] = ["evcat.yaml", "evcat.yml"];
const DEFAULT_PATTERN: &str = "catalog/*.yaml";

impl Project {
    /// The project file in the current folder or the nearest one above it.
    pub fn find_file() -> Option<PathBuf> {
        let here = env::current_dir().ok()?;
        let candidates = here.ancestors().flat_map(|dir| FILE_NAMES.map(|name| dir.join(name)));
        candidates.into_iter().find(|path| path.is_file())
    }

    /// The nearest folder that has catalogs in the default place, within this repository.
    pub fn find_default_root() -> PathBuf {
        let here = env::current_dir().unwrap_or_default();
        for dir in here.ancestors() {
            if expand(dir, DEFAULT_PATTERN).is_ok_and(|found| !found.is_empty()) {
                return dir.to_owned();
            }
            if dir.join(".git").exists() {
                break;
            }
        }
        here
    }

    /// Every catalog of the project, in a fixed order.
    pub fn catalog_paths(&self, loader: &mut Loader) -> Result<Vec<PathBuf>, Error> {
        let Some(patterns) = &self.patterns else {
            let found = expand(&self.root, DEFAULT_PATTERN).unwrap_or_default();
            if found.is_empty() && !loader.diagnostics.has_errors() {
                let place = paths::display(&self.root.join(DEFAULT_PATTERN));
                let cure = "name one, or run `evcat init` to start one";
                return Err(Error::usage(format!("no catalog matches {place}; {cure}")));
            }
            return Ok(found);
        };
        let mut catalogs = Vec::new();
        for pattern in patterns {
            let problem = match expand(&self.root, pattern) {
                Ok(found) if found.is_empty() => format!("no file matches `{pattern}`"),
                Ok(found) => {
                    catalogs.extend(found.iter().map(|path| paths::absolute(path)));
                    continue;
                }
                Err(error) => format!("`{pattern}` is not a pattern: {}", error.msg),
            };
            let help = "give a path or a pattern such as `catalog/*.yaml`, relative to this file";
            loader.diagnostics.report(Code::UnreadableFile, pattern, problem).help(help);
        }
        let own_file = self.file.as_deref().map(paths::absolute);
        catalogs.retain(|path| Some(path) != own_file.as_ref());
        catalogs.sort();
        catalogs.dedup();
        Ok(catalogs)
    }
}

/// The files that match. `*.yaml` takes `.yml` too, or such a catalog would go unchecked in silence.
fn expand(root: &Path, pattern: &str) -> Result<Vec<PathBuf>, glob::PatternError> {
    let escaped_root = glob::Pattern::escape(&root.to_string_lossy());
    let pattern = paths::resolve(Path::new(&escaped_root), pattern).to_string_lossy().into_owned();
    let short_form = pattern.strip_suffix("*.yaml").map(|stem| format!("{stem}*.yml"));
    let mut found = Vec::new();
    for pattern in std::iter::once(pattern).chain(short_form) {
        found.extend(glob::glob(&pattern)?.flatten().filter(|path| path.is_file()));
    }
    // Editors and macOS leave hidden files beside the real ones.
    found.retain(|path| !path.file_name().is_some_and(|n| n.as_encoded_bytes().starts_with(b".")));
    found.sort();
    Ok(found)
}
