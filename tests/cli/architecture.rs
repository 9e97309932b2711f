//! Arrows point one way: no file of a crate leads back to itself through what it names.
//!
//! Cargo already refuses a circle between crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, ItemUse, UseTree, Visibility};

use crate::sandbox::repository;

const CRATES: [&str; 9] =
    ["scan", ".", "core", "codegen", "analysis", "adopt", "site", "runtime", "exporter"];

/// A module's path from its crate's root.
type Module = Vec<String>;

#[derive(Default)]
struct Names {
    mentioned: Vec<Vec<String>>,
    /// What `pub use` passes on. To pass a name on is not to depend on it.
    passed_on: BTreeMap<String, Vec<String>>,
}

fn flatten(tree: &UseTree, prefix: &[String], found: &mut Vec<Vec<String>>) {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident), found),
        UseTree::Name(name) => found.push(with(&name.ident)),
        UseTree::Rename(rename) => found.push(with(&rename.ident)),
        UseTree::Glob(_) => found.push(prefix.to_vec()),
        UseTree::Group(group) => group.items.iter().for_each(|tree| flatten(tree, prefix, found)),
    }
}

impl Visit<'_> for Names {
    fn visit_item(&mut self, item: &Item) {
        // An inline module holds tests.
        if !matches!(item, Item::Mod(_)) {
            visit::visit_item(self, item);
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let mut paths = Vec::new();
        flatten(&item.tree, &[], &mut paths);
        if matches!(item.vis, Visibility::Inherited) {
            self.mentioned.append(&mut paths);
        }
        paths.retain(|path| path.len() > 1);
        self.passed_on.extend(paths.into_iter().map(|path| (path[path.len() - 1].clone(), path)));
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Vec<_> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        self.mentioned.extend((names.len() > 1).then_some(names));
        visit::visit_path(self, path);
    }
}

fn read_modules(folder: &Path, above: &Module, modules: &mut BTreeMap<Module, Names>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = (!["mod", "lib", "main"].contains(&name)).then(|| name.to_owned());
        let module: Module = above.iter().cloned().chain(own).collect();
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if path.extension().is_some_and(|end| end == "rs") && name != "tests" {
            let file = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
            modules.entry(module).or_default().visit_file(&file);
        }
    }
}

/// The module that defines what `path` names in `from`, if it is of this crate.
fn home(path: &[String], from: &Module, modules: &BTreeMap<Module, Names>) -> Option<Module> {
    let mut module = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ => {
                return match modules.get(&module)?.passed_on.get(name) {
                    Some(original) => home(original, &module, modules),
                    None => (index > 0).then_some(module),
                };
            }
        }
    }
    Some(module)
}

/// The modules that are left when each that depends on none, or that none depends on, is taken away.
fn in_circles(source: &Path) -> BTreeSet<(String, String)> {
    let mut modules = BTreeMap::new();
    read_modules(source, &Module::new(), &mut modules);
    let mut arrows = BTreeSet::new();
    for (from, names) in &modules {
        let targets = names.mentioned.iter().filter_map(|path| home(path, from, &modules));
        arrows.extend(targets.filter(|to| to != from).map(|to| (from.join("::"), to.join("::"))));
    }
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = arrows.iter().cloned().unzip();
        let before = arrows.len();
        arrows.retain(|(from, to)| ends.contains(from) && starts.contains(to));
        if arrows.len() == before {
            return arrows;
        }
    }
}

#[test]
fn no_modules_form_a_circle() {
    let sources = CRATES.map(|folder| (folder, in_circles(&repository().join(folder).join("src"))));
    let circles: Vec<_> = sources.iter().filter(|(_, arrows)| !arrows.is_empty()).collect();
    assert!(circles.is_empty(), "{circles:?}");
}

#[test]
fn a_circle_through_a_name_that_is_passed_on_is_seen() {
    let sandbox = crate::sandbox::Sandbox::empty();
    sandbox.write("lib.rs", "mod a; mod b; pub use b::B;");
    sandbox.write("a.rs", "use crate::B; pub struct A;");
    sandbox.write("b/mod.rs", "pub struct B;");
    assert_eq!(in_circles(&sandbox.path("")).len(), 0);
    sandbox.write("b/mod.rs", "pub struct B(super::a::A);");
    assert_eq!(in_circles(&sandbox.path("")).len(), 2);
}
