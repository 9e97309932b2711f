//! A Rust file is code only if a chain of `mod` declarations leads to it.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::File;
use crate::ir::{Language, Name};

/// `tops` are files that count whatever declares them. `damaged` ones may declare any module.
pub fn retain_compiled(files: &mut Vec<File>, tops: &[PathBuf], damaged: &[String]) {
    let rust = || files.iter().filter(|file| file.language == Language::Rust);
    let mut by_scope = FxHashMap::<_, Vec<_>>::default();
    for file in rust() {
        by_scope.entry(&*file.scope).or_default().push(file);
    }
    let declared: FxHashSet<_> =
        rust().flat_map(|file| &file.unit.child_scopes).map(Name::as_str).collect();
    let for_tests: FxHashSet<_> =
        rust().flat_map(|file| &file.unit.test_scopes).map(Name::as_str).collect();
    let inline: FxHashSet<_> = rust()
        .flat_map(|file| file.unit.modules.iter().skip(1))
        .map(|module| &*module.scope)
        .collect();
    // Such a file declares its modules beside it, and not in a folder of its name.
    let is_top = |file: &File| {
        tops.contains(&file.path) || file.is_included || file.scope.contains("::bin::")
    };
    let of_tops = rust().filter(|file| is_top(file)).flat_map(|file| &file.unit.child_scopes);
    let named_by_tops: FxHashSet<_> =
        of_tops.filter_map(|scope| scope.rsplit("::").next()).collect();
    let is_declared = |scope: &str| {
        let Some((parent, name)) = scope.rsplit_once("::") else { return true };
        let parents = by_scope.get(parent).map_or(&[][..], Vec::as_slice);
        let is_parent_unread =
            parents.is_empty() || parents.iter().any(|file| damaged.contains(&file.source.path));
        let is_own_top = name == "bin"
            || by_scope.get(scope).is_some_and(|own| own.iter().any(|file| is_top(file)));
        let is_for_tests = for_tests.contains(scope) && !declared.contains(scope);
        !is_for_tests
            && (declared.contains(scope)
                || inline.contains(scope)
                || named_by_tops.contains(name)
                || is_own_top
                || (is_parent_unread && !inline.contains(parent)))
    };
    let is_compiled = |file: &File| {
        let mut scopes =
            std::iter::successors(Some(&*file.scope), |scope| Some(scope.rsplit_once("::")?.0));
        file.language != Language::Rust
            || tops.contains(&file.path)
            || file.is_included
            || scopes.all(is_declared)
    };
    let mut verdicts = files.iter().map(is_compiled).collect::<Vec<_>>().into_iter();
    files.retain(|_| verdicts.next() == Some(true));
}
