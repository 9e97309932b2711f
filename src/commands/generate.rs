//! `generate` and `check`: the same plan, applied or reported.

use std::path::{Path, PathBuf};

use clap::Args;
use evcat_codegen::output::{Plan, Scope};
use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::model::Target;
use evcat_core::text::{counted, shell_word};
use evcat_core::{Error, paths};

use crate::arguments::{Reporting, target_parser};
use crate::report::{self, Outcome};
use crate::scanning::{Subject, Survey, baseline_of};
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Outputs {
    /// The catalogs [default: all of the project's]
    #[arg(value_name = "CATALOG")]
    catalogs: Vec<PathBuf>,
    /// Keep each catalog's outputs in a folder of its name under DIR
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only these outputs, separated by commas
    #[arg(long, value_name = "TARGET", value_delimiter = ',', value_parser = target_parser())]
    only: Vec<Target>,
    #[command(flatten)]
    pub reporting: Reporting,
}

impl Outputs {
    pub fn generate(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let (workspace, plan) = self.plan(project)?;
        let applied = plan.apply()?;
        let written = applied.written.iter().map(|path| format!("wrote {}", paths::display(path)));
        let removed =
            applied.removed.iter().map(|path| format!("removed {}", paths::display(path)));
        let unchanged = format!("{} already up to date", counted(applied.unchanged, "file"));
        let lines = written.chain(removed).chain((applied.unchanged > 0).then_some(unchanged));
        let success = lines.collect::<Vec<_>>().join("\n");
        report::conclude(&workspace.diagnostics, self.reporting.format, &success)
    }

    pub fn check(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let (mut workspace, plan) = self.plan(project)?;
        let mut success = format!("no drift: {} up to date", counted(plan.paths().count(), "file"));
        if self.only.is_empty() {
            let (found, scanned) = self.compare_with_source(&workspace)?;
            workspace.diagnostics.append(found);
            if scanned > 0 {
                success = format!("{success}, {} scanned", counted(scanned, "source file"));
            }
        }
        workspace.diagnostics.append(plan.drift(&self.mending_command(project)));
        report::conclude(&workspace.diagnostics, self.reporting.format, &success)
    }

    /// How the code differs from the catalogs, and how many files it is.
    fn compare_with_source(&self, workspace: &Workspace) -> Result<(Diagnostics, usize), Error> {
        let project = &workspace.project;
        let survey = Survey::take(&Subject::of_project(workspace)?, project)?;
        let mut found = survey.diagnostics(baseline_of(project))?;
        if project.lints.contains_key(&Code::UnresolvedSite) {
            survey.report.note_unresolved(&mut found);
        }
        workspace.settle(&mut found, self.reporting.deny_warnings);
        Ok((found, survey.report.files))
    }

    fn plan(&self, project: Option<&Path>) -> Result<(Workspace, Plan), Error> {
        let mut workspace = Workspace::load(project, &self.catalogs, self.reporting.deny_warnings)?;
        if let Some(dir) = &self.out {
            workspace.project.redirect(dir);
        }
        let scope = Scope { only: &self.only, has_every_catalog: workspace.has_every_catalog };
        let plan = Plan::new(&workspace.catalogs, &workspace.project, scope)?;
        Ok((workspace, plan))
    }

    /// `generate` with the arguments that `check` was given.
    fn mending_command(&self, project: Option<&Path>) -> String {
        let word = |path: &Path| shell_word(&path.to_string_lossy()).into_owned();
        let mut words = vec!["evcat generate".to_owned()];
        words.extend(self.catalogs.iter().map(|path| word(path)));
        words.extend(project.map(|file| format!("--project {}", word(file))));
        words.extend(self.out.as_deref().map(|dir| format!("--out {}", word(dir))));
        if !self.only.is_empty() {
            let names: Vec<_> = self.only.iter().map(|target| target.name()).collect();
            words.push(format!("--only {}", names.join(",")));
        }
        words.join(" ")
    }
}
