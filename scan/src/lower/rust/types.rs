//! Rust's types and paths, reduced to the name that decides which method a call reaches.

use syn::punctuated::Punctuated;
use syn::{GenericArgument, PathArguments, Token, Type, TypeParamBound, WherePredicate};

use super::{Rust, name};
use crate::ir::Path;

/// Types that stand for their first argument.
const CONTAINERS: &[&str] = &[
    "Arc",
    "Box",
    "Cow",
    "DeserializeGuard",
    "Lazy",
    "LazyLock",
    "Mutex",
    "OnceLock",
    "Option",
    "Rc",
    "RefCell",
    "Result",
    "RwLock",
    "Vec",
    "VecDeque",
];
/// Bounds that say nothing about a type's own methods.
const MARKER_TRAITS: &[&str] = &["Clone", "Copy", "Debug", "Send", "Sized", "Sync"];

impl Rust {
    pub(super) fn path(&self, path: &syn::Path) -> Path {
        let mut names: Path = path.segments.iter().map(|segment| name(&segment.ident)).collect();
        if names.first().is_some_and(|first| first == "Self") {
            names.splice(..1, self.own_type.iter().cloned());
        }
        names
    }

    pub(super) fn type_path(&self, of_type: &Type) -> Path {
        match of_type {
            Type::Reference(reference) => self.type_path(&reference.elem),
            Type::Paren(inner) => self.type_path(&inner.elem),
            Type::Slice(slice) => self.type_path(&slice.elem),
            Type::Array(array) => self.type_path(&array.elem),
            Type::ImplTrait(bounded) => self.main_trait(&bounded.bounds),
            Type::TraitObject(bounded) => self.main_trait(&bounded.bounds),
            Type::Path(named) => {
                let path = self.path(&named.path);
                let is_container = path.last().is_some_and(|last| CONTAINERS.contains(&&**last));
                match first_type_argument(&named.path).filter(|_| is_container) {
                    Some(inner) => self.type_path(inner),
                    None => {
                        match self.bounds.iter().rfind(|(parameter, _)| path == [parameter.clone()])
                        {
                            Some((_, bound)) => bound.clone(),
                            None => path,
                        }
                    }
                }
            }
            _ => Path::new(),
        }
    }

    fn main_trait(&self, bounds: &Punctuated<TypeParamBound, Token![+]>) -> Path {
        let mut traits = bounds.iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) => Some(self.path(&bound.path)),
            _ => None,
        });
        let is_marker =
            |path: &Path| path.last().is_some_and(|last| MARKER_TRAITS.contains(&&**last));
        traits.find(|path| !is_marker(path)).unwrap_or_default()
    }

    pub(super) fn with_bounds(&mut self, generics: &syn::Generics, lower: impl FnOnce(&mut Self)) {
        let outer = self.bounds.len();
        for parameter in generics.type_params() {
            let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
            let later = clauses.filter_map(|predicate| match predicate {
                WherePredicate::Type(clause) => match &clause.bounded_ty {
                    Type::Path(named) if named.path.is_ident(&parameter.ident) => {
                        Some(&clause.bounds)
                    }
                    _ => None,
                },
                _ => None,
            });
            let mut traits =
                [&parameter.bounds].into_iter().chain(later).map(|b| self.main_trait(b));
            let bound = traits.find(|path| !path.is_empty()).unwrap_or_default();
            self.bounds.push((name(&parameter.ident), bound));
        }
        lower(self);
        self.bounds.truncate(outer);
    }
}

fn first_type_argument(path: &syn::Path) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &path.segments.last()?.arguments else { return None };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    })
}
