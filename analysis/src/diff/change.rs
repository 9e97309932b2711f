//! One change, and the list of a catalog's.

use evcat_core::diagnostic::Place;
use evcat_core::model::Catalog;
use evcat_core::paths;
use evcat_core::project::Class;
use serde::Serialize;

/// Its serialised form is part of `evcat diff --format json`, so its keys are public.
#[derive(Serialize)]
pub struct Change {
    /// `catalog/kind/subject`, by which a project accepts it.
    pub id: String,
    pub catalog: String,
    pub kind: &'static str,
    pub class: Class,
    /// Whether it fails the command.
    pub breaking: bool,
    /// Why the project accepts it.
    pub accepted: Option<String>,
    /// A sentence, with names in backticks.
    pub message: String,
    #[serde(skip)]
    pub help: Option<String>,
    #[serde(skip)]
    pub place: Place,
}

/// The changes to one catalog.
pub struct Changes<'a> {
    pub catalog: &'a Catalog,
    pub found: Vec<Change>,
}

impl<'a> Changes<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        Self { catalog, found: Vec::new() }
    }

    /// The change points at the catalog's file until it is given a better place.
    pub fn add(
        &mut self,
        class: Class,
        kind: &'static str,
        subject: &str,
        message: String,
    ) -> &mut Change {
        let (catalog, index) = (self.catalog.name.to_string(), self.found.len());
        self.found.push(Change {
            id: format!("{catalog}/{kind}/{subject}"),
            catalog,
            kind,
            class,
            breaking: class == Class::Breaking,
            accepted: None,
            message,
            help: None,
            place: Place::File(paths::display(&self.catalog.path)),
        });
        &mut self.found[index]
    }
}

impl Change {
    pub fn at(&mut self, place: impl Into<Place>) -> &mut Self {
        self.place = place.into();
        self
    }
}

/// Whether two texts differ in more than where their lines break.
pub fn is_reworded(old: Option<&str>, new: Option<&str>) -> bool {
    !old.unwrap_or_default().split_whitespace().eq(new.unwrap_or_default().split_whitespace())
}
