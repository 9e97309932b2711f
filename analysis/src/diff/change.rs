//! One change, and the list of a catalog's.

use std::fmt::Display;

use evcat_core::diagnostic::Place;
use evcat_core::excuse::Values;
use evcat_core::model::Catalog;
use evcat_core::paths;
use evcat_core::project::Class;
use serde::{Serialize, Serializer};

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
    /// What it was, and what it is now, where that can be said.
    #[serde(flatten, serialize_with = "as_from_and_to")]
    pub values: Option<Values>,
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
            values: None,
            help: None,
            place: Place::File(paths::display(&self.catalog.path)),
        });
        &mut self.found[index]
    }
}

#[expect(clippy::ref_option, reason = "serde passes the field")]
fn as_from_and_to<S: Serializer>(
    values: &Option<Values>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let value = |index: usize| values.as_ref().map(|values| &values[index]);
    serializer.collect_map([("from", value(0)), ("to", value(1))])
}

impl Change {
    pub fn between(&mut self, was: impl Display, is: impl Display) -> &mut Self {
        self.values = Some([was.to_string(), is.to_string()]);
        self
    }

    pub fn at(&mut self, place: impl Into<Place>) -> &mut Self {
        self.place = place.into();
        self
    }
}

/// Whether two texts differ in more than where their lines break.
pub fn is_reworded(old: Option<&str>, new: Option<&str>) -> bool {
    !old.unwrap_or_default().split_whitespace().eq(new.unwrap_or_default().split_whitespace())
}
