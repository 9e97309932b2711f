//! Glob patterns, over any [`Files`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::store::{Files, Kind};
use crate::paths;

pub struct Pattern {
    /// The folders before the first wildcard, which is the whole path if there is none.
    base: PathBuf,
    parts: Vec<Part>,
}

enum Part {
    AnyFolders,
    Parent,
    Name(glob::Pattern),
}

impl Pattern {
    /// `written` is relative to `root`, whose own name is no pattern.
    pub fn new(root: &Path, written: &str) -> Result<Self, &'static str> {
        let mut pattern = Self { base: root.to_owned(), parts: Vec::new() };
        for part in &paths::resolve(Path::new(""), written) {
            match &*part.to_string_lossy() {
                name if pattern.parts.is_empty() && !name.contains(['*', '?', '[']) => {
                    pattern.base.push(part);
                }
                "**" => pattern.parts.push(Part::AnyFolders),
                ".." => pattern.parts.push(Part::Parent),
                name => {
                    pattern.parts.push(Part::Name(glob::Pattern::new(name).map_err(|e| e.msg)?));
                }
            }
        }
        Ok(pattern)
    }

    /// Every file that matches, in a fixed order.
    pub fn files(&self, files: &dyn Files) -> Vec<PathBuf> {
        let (mut found, mut searched) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![(self.base.clone(), &self.parts[..])];
        while let Some((path, parts)) = pending.pop() {
            let inside = || files.names_in(&path).into_iter().flatten();
            match parts {
                // A listed name that leads nowhere is a broken link, which reading it will report.
                [] => match files.kind(&path) {
                    Some(Kind::Folder) => {}
                    None if self.parts.is_empty() => {}
                    Some(Kind::File) | None => drop(found.insert(path)),
                },
                [Part::Parent, rest @ ..] => pending.push((path.join(".."), rest)),
                [Part::AnyFolders, rest @ ..] => {
                    let is_folder = files.kind(&path) == Some(Kind::Folder);
                    if is_folder && searched.insert((files.real_path(&path), rest.len())) {
                        pending.extend(inside().map(|name| (path.join(name), parts)));
                        pending.push((path, rest));
                    }
                }
                [Part::Name(wanted), rest @ ..] => {
                    let names = inside().filter(|name| fits(wanted, &name.to_string_lossy(), rest));
                    pending.extend(names.map(|name| (path.join(name), rest)));
                }
            }
        }
        found.into_iter().collect()
    }

    /// Whether a file at `path` would match, if it existed.
    pub fn matches(&self, path: &Path, files: &dyn Files) -> bool {
        let through_links = [files.real_path(path), files.real_path(&self.base)];
        [[paths::absolute(path), paths::absolute(&self.base)], through_links].iter().any(
            |[path, base]| {
                let below = path.strip_prefix(base).map(|below| below.iter().map(Path::new));
                below.is_ok_and(|names| all_fit(&self.parts, &names.collect::<Vec<_>>()))
            },
        )
    }
}

fn all_fit(parts: &[Part], names: &[&Path]) -> bool {
    match (parts, names) {
        ([], []) => true,
        ([Part::AnyFolders, rest @ ..], _) => {
            (0..names.len()).any(|skipped| all_fit(rest, &names[skipped..]))
        }
        ([Part::Name(wanted), rest @ ..], [name, below @ ..]) => {
            fits(wanted, &name.to_string_lossy(), rest) && all_fit(rest, below)
        }
        _ => false,
    }
}

fn fits(wanted: &glob::Pattern, name: &str, following: &[Part]) -> bool {
    if !following.is_empty() {
        return wanted.matches(name);
    }
    // Editors and macOS leave hidden files beside the real ones.
    if name.starts_with('.') {
        return false;
    }
    // A catalog that is saved as `.YAML` or `.yml` must not go unchecked in silence.
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let extension = match extension.to_lowercase() {
        short if short == "yml" && wanted.as_str().ends_with("*.yaml") => "yaml".to_owned(),
        other => other,
    };
    wanted.matches(name) || wanted.matches(&format!("{stem}.{extension}"))
}
