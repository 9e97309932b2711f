//! The little that the exporter needs of a catalog, from its YAML or its resolved JSON.

use std::path::{Path, PathBuf};

use evcat_codegen::diagnostic::{Code, Level};
use evcat_codegen::emit::Target;
use evcat_codegen::load::Loader;
use evcat_codegen::model::EventType;
use evcat_codegen::project::Options;
use evcat_codegen::read::FORMAT_VERSION;
use evcat_codegen::{Error, paths};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Catalog {
    version: u32,
    pub controller: Option<String>,
    pub events: Vec<Event>,
}

#[derive(Deserialize)]
pub struct Event {
    pub reason: String,
    pub variants: Vec<Variant>,
}

#[derive(Deserialize)]
pub struct Variant {
    pub controller: String,
    #[serde(rename = "type")]
    pub event_type: EventType,
    pub kinds: Vec<String>,
}

pub fn load(files: &[PathBuf]) -> Result<Vec<Catalog>, Error> {
    files.iter().map(|path| load_one(path)).collect()
}

fn load_one(path: &Path) -> Result<Catalog, Error> {
    let mut loader = Loader::default();
    let file = loader.read(path).map_err(|error| Error::io("read", path, &error))?;
    // YAML can look like JSON, but only the resolved form has `events` at the top.
    let is_resolved = |text: &str| {
        serde_json::from_str::<serde_json::Value>(text).is_ok_and(|json| json["events"].is_array())
    };
    let json = match file {
        Some(file) if is_resolved(&file.text) => Some(file.text.clone()),
        file => {
            let catalog = file.and_then(|file| loader.catalog(path, &file));
            // Style is for the catalog's own CI, where the project file may have allowed it.
            loader.diagnostics.settle(&Code::lints().map(|lint| (lint, Level::Allow)).collect());
            let valid = catalog.filter(|_| !loader.diagnostics.has_errors());
            valid.map(|catalog| Target::Json.render(&catalog, &Options::default())).transpose()?
        }
    };
    let unusable = |problem: String| {
        Error::usage(format!(
            "{}: {problem}; write it again with `evcat render json`",
            paths::display(path)
        ))
    };
    match serde_json::from_str::<Catalog>(&json.ok_or(loader.diagnostics)?) {
        Ok(catalog) if catalog.version == FORMAT_VERSION => Ok(catalog),
        Ok(catalog) => {
            Err(unusable(format!("this release does not read version {}", catalog.version)))
        }
        Err(error) => Err(unusable(error.to_string())),
    }
}
