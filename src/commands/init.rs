use std::path::{Path, PathBuf};

use clap::Args;
use evcat_codegen::output::write_if_changed;
use evcat_core::load::Loader;
use evcat_core::read::schema::Schema;
use evcat_core::source::SourceFile;
use evcat_core::yaml::Yaml;
use evcat_core::{Error, ident, paths};

use crate::console;
use crate::report::Outcome;

const CATALOG: &str = include_str!("../../adopt/src/starter/catalog.yaml");
const PROJECT: &str = include_str!("../../adopt/src/starter/evcat.yaml");
const GO_OUTPUT: &str =
    "go: {path: \"internal/events/{name}.go\", package: events, recorder: record}";

#[derive(Args)]
pub struct Init {
    /// The kind of object that the controller reconciles
    #[arg(long, default_value = "Widget")]
    kind: String,
    /// The name that the controller reports as [default: the kind in lower case, and -controller]
    #[arg(long, value_name = "NAME")]
    controller: Option<String>,
}

impl Init {
    pub fn run(&self) -> Result<Outcome, Error> {
        if !ident::is_pascal_case(&self.kind) {
            return Err(Error::usage("--kind takes a PascalCase kind, such as Database"));
        }
        let name = self.kind.to_lowercase();
        let catalog_path = PathBuf::from(format!("catalog/{name}.yaml"));
        let existing = [Path::new("evcat.yaml"), Path::new("evcat.yml"), &catalog_path];
        if let Some(path) = existing.iter().find(|path| path.symlink_metadata().is_ok()) {
            let path = paths::display(path);
            return Err(Error::usage(format!(
                "{path} already exists; edit it, or start in another folder"
            )));
        }

        let catalog = self.catalog(&name, &catalog_path)?;
        let is_go = Path::new("go.mod").exists() && !Path::new("Cargo.toml").exists();
        let project = if is_go {
            PROJECT.replace("rust: generated/{name}/events.rs", GO_OUTPUT)
        } else {
            PROJECT.to_owned()
        };
        let mut files = vec![(catalog_path, catalog), (PathBuf::from("evcat.yaml"), project)];
        let schemas = Schema::ALL
            .map(|schema| (Path::new("generated").join(schema.file_name()), schema.render()));
        files.extend(schemas.into_iter().filter(|(path, _)| !path.exists()));
        for (path, text) in &files {
            write_if_changed(path, text)?;
            console::print(&format!("wrote {}\n", paths::display(path)))?;
        }
        let consume = if is_go {
            "Call the Emit functions of internal/events from the controller.".to_owned()
        } else {
            format!("In build.rs, call evcat_codegen::build(\"catalog/{name}.yaml\").")
        };
        console::print(&format!(
            "\nNext:\n  1. Describe your events in catalog/{name}.yaml.\n  \
             2. Run `evcat generate`, and commit what it writes.\n  \
             3. {consume}\n  4. Run `evcat check` in CI.\n"
        ))?;
        Ok(Outcome::Clean)
    }

    fn catalog(&self, name: &str, path: &Path) -> Result<String, Error> {
        let controller = self.controller.clone().unwrap_or_else(|| format!("{name}-controller"));
        let line = Yaml::text_map([("controller", controller)]).to_document();
        let text =
            CATALOG.replace("Widget", &self.kind).replace("controller: widget-controller\n", &line);
        let mut loader = Loader::default();
        loader.catalog(path, &SourceFile::new(paths::display(path), text.clone()));
        if loader.diagnostics.has_errors() {
            return Err(Error::usage(Error::from(loader.diagnostics).to_string()));
        }
        Ok(text)
    }
}
