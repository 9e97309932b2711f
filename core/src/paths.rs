//! Paths as users write them and as they are shown.

use std::env;
use std::path::{Component, Path, PathBuf};

/// Resolves a path from a stored file. Either slash separates, so the file means one thing everywhere.
pub fn resolve(base: &Path, written: &str) -> PathBuf {
    base.join(written.replace('\\', "/"))
}

/// The folder that holds `file`; empty for the current one.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// An absolute path without `.` and `..`, for comparing. Touches no file.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in env::current_dir().unwrap_or_default().join(path).components() {
        match component {
            Component::ParentDir => drop(clean.pop()),
            Component::CurDir => {}
            other => clean.push(other),
        }
    }
    clean
}

/// The way from the folder `from` to `target`. Both are absolute.
pub fn relative(target: &Path, from: &Path) -> Option<PathBuf> {
    from.ancestors().enumerate().find_map(|(climbs, ancestor)| {
        let rest = target.strip_prefix(ancestor).ok()?;
        Some(std::iter::repeat_n("..", climbs).collect::<PathBuf>().join(rest))
    })
}

/// The top folder of the git checkout that holds an absolute path.
pub fn checkout_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Whether a path has only names, and so cannot lead out of a folder that it is joined to.
pub fn only_descends(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The path from the current folder, unless the two have only the root in common.
pub fn display(path: &Path) -> String {
    let target = absolute(path);
    let here = env::current_dir().unwrap_or_default();
    let is_near = target.starts_with(here.components().take(2).collect::<PathBuf>());
    match relative(&target, &here).filter(|_| is_near) {
        Some(way) if way.as_os_str().is_empty() => ".".to_owned(),
        way => with_slashes(&way.unwrap_or(target)),
    }
}
