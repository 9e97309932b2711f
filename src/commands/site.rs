use std::path::{Path, PathBuf};

use clap::Args;
use evcat_core::text::counted;
use evcat_core::{Error, paths};

use crate::report::{self, Format, Outcome};
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Site {
    /// The catalogs [default: all of the project's]
    #[arg(value_name = "CATALOG")]
    catalogs: Vec<PathBuf>,
    /// The folder for the site: a new one, or one that this command filled before
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Site {
    pub fn run(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let mut workspace = Workspace::load(project, &self.catalogs, false)?;
        let mut built = evcat_site::build(&workspace.catalogs, &workspace.project, &self.out)?;
        workspace.settle(&mut built.warnings, false);
        workspace.diagnostics.append(built.warnings);
        let home = paths::display(&self.out.join("index.html"));
        let success = format!("wrote {}; open {home}", counted(built.pages, "page"));
        report::conclude(&workspace.diagnostics, Format::Text, &success)
    }
}
