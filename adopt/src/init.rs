//! A starter catalog and project file.

use std::path::{Path, PathBuf};

use evcat_core::files::write_all;
use evcat_core::project::catalog_from_text;
use evcat_core::read::schema::Schema;
use evcat_core::yaml::Yaml;
use evcat_core::{Error, ident, paths};

const CATALOG: &str = include_str!("starter/catalog.yaml");
const PROJECT: &str = include_str!("starter/evcat.yaml");
const GO_OUTPUT: &str =
    "go: {path: \"internal/events/{name}/events.go\", package: events, recorder: record}";

pub struct Started {
    pub written: Vec<PathBuf>,
    /// The catalog's name.
    pub name: String,
    pub is_go: bool,
}

/// Starts a project in the current folder. It overwrites nothing.
pub fn init(kind: &str, controller: Option<&str>) -> Result<Started, Error> {
    if !ident::is_pascal_case(kind) {
        return Err(Error::usage("--kind takes a PascalCase kind, such as Database"));
    }
    let name = kind.to_lowercase();
    let catalog_path = format!("catalog/{name}.yaml");
    let existing = ["evcat.yaml", "evcat.yml", &catalog_path].map(Path::new);
    if let Some(path) = existing.iter().find(|path| path.symlink_metadata().is_ok()) {
        let path = paths::display(path);
        return Err(Error::usage(format!(
            "{path} already exists; edit it, or start in another folder"
        )));
    }
    let controller = controller.map_or_else(|| format!("{name}-controller"), str::to_owned);
    let line = Yaml::text_map([("controller", controller)]).to_document();
    let catalog = CATALOG.replace("Widget", kind).replace("controller: widget-controller\n", &line);
    let (_, problems) = catalog_from_text(&catalog_path, &catalog);
    if problems.has_errors() {
        return Err(Error::usage(Error::from(problems).to_string()));
    }
    let is_go = Path::new("go.mod").exists() && !Path::new("Cargo.toml").exists();
    let project = if is_go {
        PROJECT.replace("rust: generated/{name}/events.rs", GO_OUTPUT)
    } else {
        PROJECT.to_owned()
    };
    let mut files =
        vec![(PathBuf::from(catalog_path), catalog), (PathBuf::from("evcat.yaml"), project)];
    let schemas = Schema::ALL
        .map(|schema| (Path::new("generated").join(schema.file_name()), schema.render()));
    files.extend(schemas.into_iter().filter(|(path, _)| !path.exists()));
    write_all(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>())?;
    Ok(Started { written: files.into_iter().map(|(path, _)| path).collect(), name, is_go })
}
