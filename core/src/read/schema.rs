//! JSON Schemas of the files that users write, derived from the types that read them.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{catalog, project};
use crate::diagnostic::Code;
use crate::header;

/// A kind of file that has a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    Catalog,
    SharedGroup,
    Project,
}

impl Schema {
    pub const ALL: [Self; 3] = [Self::Catalog, Self::SharedGroup, Self::Project];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Catalog => "catalog.schema.json",
            Self::SharedGroup => "shared-group.schema.json",
            Self::Project => "project.schema.json",
        }
    }

    pub fn render(self) -> String {
        // Draft 7 is the one that every YAML language server reads.
        let generator = SchemaSettings::draft07().into_generator();
        let mut schema = match self {
            Self::Catalog => generator.into_root_schema_for::<catalog::Catalog>(),
            Self::SharedGroup => generator.into_root_schema_for::<catalog::SharedGroup>(),
            Self::Project => generator.into_root_schema_for::<project::Project>(),
        }
        .to_value();
        schema["$comment"] = header::for_schemas().into();
        schema["patternProperties"] =
            json!({"^x-": {"description": "Ignored: a place for anchors."}});
        if self == Self::Project {
            let lints: Value = Code::lints().map(Code::name).collect();
            schema["properties"]["lints"]["propertyNames"] = json!({"enum": lints});
        }
        // Another crate in the build may turn on serde_json's `preserve_order`.
        schema.sort_all_objects();
        format!("{schema:#}\n")
    }
}
