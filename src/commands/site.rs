use std::path::{Path, PathBuf};

use clap::Args;
use evcat_core::text::counted;
use evcat_core::{Error, paths};

use crate::flags::project_with;
use crate::report::{self, Format, Outcome};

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
    pub fn run(&self, file: Option<&Path>) -> Result<Outcome, Error> {
        let project = project_with(file, &self.catalogs, false)?;
        let built = evcat_site::build(&project, &self.out)?;
        let mut found = project.warnings;
        found.append(built.warnings);
        let home = paths::display(&self.out.join("index.html"));
        let success = format!("wrote {}; open {home}", counted(built.pages, "page"));
        report::conclude(&found, Format::Text, &success)
    }
}
