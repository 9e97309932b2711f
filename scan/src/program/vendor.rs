//! The constants of vendored Go packages, each read when it is first needed.

use rustc_hash::FxHashMap;

use super::{Program, Qualified};
use crate::ir::{Expr, FunctionKind, Name};
use crate::{lower, sources};

impl Program {
    pub fn vendored_text(&self, constant: &Qualified) -> Option<Name> {
        let mut packages = self.vendored.borrow_mut();
        let package = packages
            .entry(constant.scope.clone())
            .or_insert_with(|| self.read_vendored(&constant.scope));
        package.get(&constant.name).cloned()
    }

    fn read_vendored(&self, package: &Name) -> FxHashMap<Name, Name> {
        let folders = self.vendors.iter().flat_map(|vendor| vendor.join(&**package).read_dir());
        let paths = folders.flatten().flatten().map(|entry| entry.path());
        let files =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "go"));
        let units = files
            .flat_map(|path| sources::read_text(&path))
            .map(|file| lower::go::lower(&file.text, package.clone()).0);
        let constants = units
            .flat_map(|unit| unit.functions)
            .filter(|function| function.kind == FunctionKind::Constant);
        constants
            .filter_map(|constant| Some((constant.name, literal(constant.body.as_ref()?)?)))
            .collect()
    }
}

/// The text that a constant's body returns, if it is a plain literal.
fn literal(body: &Expr) -> Option<Name> {
    match body {
        Expr::Text(text) => Some(text.clone()),
        Expr::Scope(_, inner) | Expr::Typed(inner, _) => literal(inner),
        Expr::Block(steps) => literal(steps.first()?),
        Expr::Assign(assign) => literal(&assign.value),
        _ => None,
    }
}
