//! Between Go's import paths and folders, through `go.mod` and `go.work`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use evcat_core::paths;
use smol_str::format_smolstr;

use super::text::read_text;
use crate::ir::Name;

/// Starts the scope of a package that has no `go.mod` above it. Its folder follows.
pub const UNNAMED_MODULE: &str = "?";

#[derive(Default)]
pub struct Modules {
    /// For each folder that was looked at, the module that it is the root of.
    roots: HashMap<PathBuf, Option<String>>,
    folders: BTreeMap<String, PathBuf>,
    workspaces: HashSet<PathBuf>,
    pub vendors: Vec<PathBuf>,
    /// Each module that is required, with the path and version that stand for it. Replacements come last.
    pub required: Vec<(String, String, String)>,
}

impl Modules {
    pub fn package_of(&mut self, folder: &Path) -> Name {
        for above in folder.ancestors() {
            self.read_workspace(above);
        }
        let in_module = folder.ancestors().find_map(|root| {
            let below = paths::with_slashes(folder.strip_prefix(root).ok()?);
            Some(format!("{}/{below}", self.module_at(root)?).trim_end_matches('/').into())
        });
        in_module
            .unwrap_or_else(|| format_smolstr!("{UNNAMED_MODULE}{}", paths::with_slashes(folder)))
    }

    pub fn folder_of(&mut self, package: &str) -> Option<PathBuf> {
        if let Some(folder) = package.strip_prefix(UNNAMED_MODULE) {
            return Some(folder.into());
        }
        let folder = self.folders.iter().rev().find_map(|(module, root)| {
            let below = package
                .strip_prefix(module)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(root.join(below.trim_start_matches('/'))).filter(|folder| folder.is_dir())
        })?;
        // Its own module may replace further ones.
        self.package_of(&folder);
        Some(folder)
    }

    fn module_at(&mut self, root: &Path) -> Option<String> {
        if let Some(known) = self.roots.get(root) {
            return known.clone();
        }
        let directives = directives(&root.join("go.mod"));
        let name = directives
            .iter()
            .find(|words| words[0] == "module")
            .and_then(|words| words.get(1))
            .cloned();
        self.roots.insert(root.to_owned(), name.clone());
        self.folders.entry(name.clone()?).or_insert_with(|| root.to_owned());
        self.vendors.extend(Some(root.join("vendor")).filter(|folder| folder.is_dir()));
        self.follow(root, &directives);
        name
    }

    fn read_workspace(&mut self, root: &Path) {
        if self.workspaces.insert(root.to_owned()) {
            self.follow(root, &directives(&root.join("go.work")));
        }
    }

    fn follow(&mut self, root: &Path, directives: &[Vec<String>]) {
        let folder = |written: &str| paths::absolute(&paths::resolve(root, written));
        for words in directives {
            match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["use", target] => drop(self.module_at(&folder(target))),
                ["require", module, version] => {
                    self.required
                        .insert(0, ((*module).into(), (*module).into(), (*version).into()));
                }
                ["replace", module, .., "=>", path, version] => {
                    self.required.push(((*module).into(), (*path).into(), (*version).into()));
                }
                ["replace", module, .., "=>", target] => {
                    self.folders.entry((*module).to_owned()).or_insert_with(|| folder(target));
                }
                _ => {}
            }
        }
    }
}

/// The words of each line. A line in a block starts with the block's verb.
fn directives(path: &Path) -> Vec<Vec<String>> {
    let Ok(file) = read_text(path) else { return Vec::new() };
    let (mut all, mut block) = (Vec::new(), None);
    for line in file.text.lines() {
        let code = line.split("//").next().unwrap_or_default().replace('(', " ( ");
        let words: Vec<_> =
            code.split_whitespace().map(|word| word.trim_matches('"').to_owned()).collect();
        match &words[..] {
            [] => {}
            [verb, open] if open == "(" => block = Some(verb.clone()),
            [close] if close == ")" => block = None,
            _ => all.push(block.iter().cloned().chain(words).collect()),
        }
    }
    all
}
