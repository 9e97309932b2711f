use std::path::{Path, PathBuf};

use clap::Args;
use evcat_core::Error;
use evcat_core::text::counted;

use crate::arguments::Reporting;
use crate::report::{self, Outcome};
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Validate {
    /// The catalogs [default: all of the project's]
    #[arg(value_name = "CATALOG")]
    catalogs: Vec<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

impl Validate {
    pub fn run(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let workspace = Workspace::load(project, &self.catalogs, self.reporting.deny_warnings)?;
        let reasons = workspace.catalogs.iter().map(|catalog| catalog.events().count()).sum();
        let catalogs = counted(workspace.catalogs.len(), "catalog");
        let success = format!("valid: {catalogs}, {}", counted(reasons, "reason"));
        report::conclude(&workspace.diagnostics, self.reporting.format, &success)
    }
}
