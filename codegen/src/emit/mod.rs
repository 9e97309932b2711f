//! One pure function from model to text for each target.

pub mod address;
pub mod alerts;
pub mod flow;
pub mod go;
pub mod header;
mod json;
pub mod kubectl;
pub mod markdown;
mod parallel;
pub mod prose;
pub mod rust;
pub mod text;
pub mod yaml;

pub(crate) use parallel::map_in_parallel;

use crate::Error;
use crate::model::Catalog;
use crate::project::Options;

macro_rules! targets {
    ($($target:ident $name:literal $file:literal $render:expr,)*) => {
        /// A kind of output.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Target {
            $($target,)*
        }

        impl Target {
            pub const ALL: &[Self] = &[$(Self::$target,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$target => $name,)*
                }
            }

            pub fn file_name(self) -> &'static str {
                match self {
                    $(Self::$target => $file,)*
                }
            }

            /// Fails only when a user's template does.
            pub fn render(self, catalog: &Catalog, options: &Options) -> Result<String, Error> {
                let render: fn(&Catalog, &Options) -> Result<String, Error> = match self {
                    $(Self::$target => $render,)*
                };
                render(catalog, options)
            }
        }
    };
}

targets! {
    Rust "rust" "events.rs" |catalog, options| Ok(rust::render(catalog, options)),
    Go "go" "events.go" |catalog, options| Ok(go::render(catalog, options)),
    Markdown "markdown" "events.md" markdown::render,
    Rules "rules" "rules.yaml" |catalog, options| Ok(alerts::rules::render(catalog, options)),
    RulesTest "rules-test" "rules.test.yaml" |catalog, options| Ok(alerts::rules_test::render(catalog, options)),
    PrometheusRule "prometheus-rule" "prometheus-rule.yaml" |catalog, options| Ok(alerts::resource::render(catalog, options)),
    Alertmanager "alertmanager" "alertmanager.yaml" |catalog, options| Ok(alerts::alertmanager::render(catalog, options)),
    FlowText "flow-text" "flow.txt" |catalog, _| Ok(flow::tree::render(catalog)),
    FlowMermaid "flow-mermaid" "flow.mmd" |catalog, _| Ok(flow::mermaid::render(catalog)),
    FlowSvg "flow-svg" "flow.svg" |catalog, _| Ok(flow::svg::render(catalog)),
    Json "json" "catalog.json" |catalog, _| Ok(json::render(catalog)),
}

impl Target {
    /// Whether it is written without being asked for.
    pub fn is_default(self) -> bool {
        !matches!(self, Self::Go | Self::PrometheusRule)
    }
}
