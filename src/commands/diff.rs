use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use evcat_analysis::diff;
use evcat_core::Error;
use evcat_core::files::Disk;
use evcat_core::project::{Choice, Project, Request};
use serde_json::json;

use crate::console;
use crate::report::{self, Format, Outcome};

#[derive(Args)]
pub struct Diff {
    /// The old catalog and the new one; with --against, the catalogs [default: all of the project's]
    #[arg(value_name = "CATALOG")]
    catalogs: Vec<PathBuf>,
    /// Compare the working tree with this branch, tag or commit
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t)]
    pub format: DiffFormat,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum DiffFormat {
    /// For people
    #[default]
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// For release notes
    Markdown,
}

impl From<DiffFormat> for Format {
    fn from(format: DiffFormat) -> Self {
        match format {
            DiffFormat::Text | DiffFormat::Markdown => Self::Text,
            DiffFormat::Json => Self::Json,
            DiffFormat::Github => Self::Github,
            DiffFormat::Sarif => Self::Sarif,
        }
    }
}

impl Diff {
    pub fn run(&self, file: Option<&Path>) -> Result<Outcome, Error> {
        let load =
            |catalogs| Project::load(&Disk, &Request { file, catalogs, ..Request::default() });
        let diff::Diff { changes, mut findings, notes } = match (&self.against, &self.catalogs[..])
        {
            (Some(commit), named) => {
                diff::Diff::since(commit, &load(Choice::named_or(named, Choice::Any))?)?
            }
            (None, [old, _]) => {
                diff::Diff::with_file(old, &load(Choice::Named(&self.catalogs[1..]))?)?
            }
            (None, _) => {
                return Err(Error::usage("give `OLD.yaml NEW.yaml`, or `--against GIT_REF`"));
            }
        };
        findings.append(notes.clone());
        let text = match self.format {
            DiffFormat::Text => diff::report::text(&changes),
            DiffFormat::Markdown => diff::report::markdown(&changes),
            DiffFormat::Json => return report::json_with(&json!({"changes": changes}), &findings),
            format => return report::findings(&findings, format.into()),
        };
        console::print(&text)?;
        report::findings(&notes, Format::Text)?;
        Ok(Outcome::of(&findings))
    }
}
