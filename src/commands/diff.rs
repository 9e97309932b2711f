use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use evcat_analysis::diff::{self, Change, Policy};
use evcat_core::Error;
use evcat_core::diagnostic::Diagnostics;
use evcat_core::load::Loader;
use evcat_core::project::Project;
use serde_json::json;

use crate::report::{self, Format, Outcome};
use crate::workspace::Workspace;
use crate::{console, history};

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
    pub fn run(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let workspace = Workspace::without_catalogs(project)?;
        let mut problems = Diagnostics::default();
        let policy = Policy::new(&workspace.project.diff, &mut problems);
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let mut changes = self.changes(&workspace.project)?;
        policy.apply(&mut changes);
        let mut found = diff::report::diagnostics(&changes);
        workspace.settle(&mut found, false);
        let text = match self.format {
            DiffFormat::Text => diff::report::text(&changes),
            DiffFormat::Markdown => diff::report::markdown(&changes),
            DiffFormat::Json => return report::json_with(&json!({"changes": changes}), &found),
            format => return report::findings(&found, format.into()),
        };
        console::print(&text)?;
        Ok(Outcome::of(&found))
    }

    fn changes(&self, project: &Project) -> Result<Vec<Change>, Error> {
        match (&self.against, &self.catalogs[..]) {
            (Some(commit), named) => since(commit, named, project),
            (None, [old, new]) => {
                let old = history::as_they_were(std::slice::from_ref(old), &mut Loader::default())?;
                let new = Loader::default().catalogs(std::slice::from_ref(new), project)?;
                Ok(old.iter().zip(&new).flat_map(|(old, new)| diff::files(old, new)).collect())
            }
            (None, _) => Err(Error::usage("give `OLD.yaml NEW.yaml`, or `--against GIT_REF`")),
        }
    }
}

fn since(commit: &str, named: &[PathBuf], project: &Project) -> Result<Vec<Change>, Error> {
    let files = if named.is_empty() { history::listed_catalogs(project) } else { named.to_vec() };
    let new = Loader::default().catalogs(&files, project)?;
    let mut past = history::catalogs_at(commit, project, named)?;
    if past.catalogs.is_empty() && new.is_empty() {
        return Err(Error::usage(format!(
            "there is no catalog here, nor at `{commit}`; run this in the project's folder"
        )));
    }
    if !named.is_empty() {
        past.narrow_to(&new);
    }
    let mut changes = diff::projects(&past.catalogs, &new);
    for change in &mut changes {
        past.relocate(&mut change.place);
    }
    Ok(changes)
}
