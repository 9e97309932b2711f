use std::path::{Path, PathBuf};

use clap::Args;
use evcat_analysis::drift::Baseline;
use evcat_codegen::output::write_if_changed;
use evcat_core::diagnostic::Code;
use evcat_core::model::distinct;
use evcat_core::project::Project;
use evcat_core::text::{counted, one_line};
use evcat_core::{Error, paths};
use evcat_scan::Report;

use crate::arguments::Reporting;
use crate::console;
use crate::report::{self, Format, Outcome};
use crate::scanning::{Subject, Survey, baseline_of};
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Scan {
    /// Folders or files of Go or Rust [default: the project's `scan.roots`, with their catalogs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the code with this catalog; may be repeated
    #[arg(long, value_name = "FILE")]
    catalog: Vec<PathBuf>,
    /// Findings in this file do not count [default: the project's `scan.baseline`]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Put today's findings into the baseline
    #[arg(long)]
    write_baseline: bool,
    #[command(flatten)]
    pub reporting: Reporting,
}

impl Scan {
    pub fn run(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let workspace = if self.catalog.is_empty() && !self.paths.is_empty() {
            Workspace::without_catalogs(project)?
        } else {
            Workspace::load(project, &self.catalog, false)?
        };
        let project = &workspace.project;
        let survey = Survey::take(&self.subjects(&workspace)?, project)?;
        let baseline = self.baseline.clone().or_else(|| baseline_of(project));
        if self.write_baseline {
            return write_baseline(&survey, baseline, project);
        }
        let Reporting { format, deny_warnings } = self.reporting;
        let mut found = survey.diagnostics(baseline)?;
        // The other formats have a list of their own for these.
        if matches!(format, Format::Github | Format::Sarif)
            || project.lints.contains_key(&Code::UnresolvedSite)
        {
            survey.report.note_unresolved(&mut found);
        }
        workspace.settle(&mut found, deny_warnings);
        match format {
            Format::Json => report::json_with(&survey.report, &found),
            Format::Text => {
                let sites =
                    if survey.catalogs.is_empty() { table(&survey.report) } else { String::new() };
                console::print(&(sites + &summary(&survey.report)))?;
                report::findings(&found, format)
            }
            _ => report::findings(&found, format),
        }
    }

    fn subjects<'a>(&self, workspace: &'a Workspace) -> Result<Vec<Subject<'a>>, Error> {
        if !self.paths.is_empty() {
            let catalogs = workspace.catalogs.iter().collect();
            return Ok(vec![Subject {
                roots: self.paths.clone(),
                catalogs,
                traces_callers: !self.catalog.is_empty(),
            }]);
        }
        let subjects = Subject::of_project(workspace)?;
        if subjects.is_empty() {
            let cure = "name a folder, as in `evcat scan .`, or set `scan.roots` in evcat.yaml";
            return Err(Error::usage(format!("there is nothing to scan: {cure}")));
        }
        Ok(subjects)
    }
}

fn write_baseline(
    survey: &Survey<'_>,
    named: Option<PathBuf>,
    project: &Project,
) -> Result<Outcome, Error> {
    if survey.catalogs.is_empty() {
        return Err(Error::usage(
            "a baseline holds differences from a catalog: add `--catalog FILE`",
        ));
    }
    let path = named.unwrap_or_else(|| project.root.join("evcat-baseline.yaml"));
    // Reading it first keeps other catalogs' entries, and keeps any other file from being replaced.
    let old = path.exists().then(|| Baseline::load(&path)).transpose()?.unwrap_or_default();
    write_if_changed(&path, &old.rewritten(&survey.findings, &survey.catalogs))?;
    let (shown, count) = (paths::display(&path), counted(survey.findings.len(), "finding"));
    console::print(&format!("wrote {shown}, which excuses {count}\n"))?;
    if project.scan.baseline.is_none() {
        console::remark("for `evcat check` to use it, name it as `scan.baseline` in evcat.yaml");
    }
    Ok(Outcome::Clean)
}

fn table(report: &Report) -> String {
    let mut sites: Vec<_> = report.sites.iter().collect();
    sites.sort_by_key(|site| (&site.reason, site.event_type));
    let entry = |sites: &[&evcat_scan::Site]| {
        let places = sites.iter().map(|site| {
            let (place, message) = (&site.location, one_line(&site.message.template.to_string()));
            format!("  {place} in {}: {message}\n", site.function)
        });
        let title = format!("{} ({})", one_line(&sites[0].reason), sites[0].event_type);
        format!("{title}\n{}\n", places.collect::<String>())
    };
    sites
        .chunk_by(|a, b| (&a.reason, a.event_type) == (&b.reason, b.event_type))
        .map(entry)
        .collect()
}

fn summary(report: &Report) -> String {
    let unresolved = report.unresolved.iter().map(|site| {
        format!("unresolved: {} in {}: {}\n", site.location, site.function, one_line(&site.why))
    });
    let reasons = distinct(report.sites.iter().map(|site| &site.reason)).len();
    let places =
        distinct(report.sites.iter().map(|site| (&site.location.file, site.location.line)));
    let total = format!(
        "{} at {} in {}; {} unresolved\n",
        counted(reasons, "reason"),
        counted(places.len(), "site"),
        counted(report.files, "file"),
        report.unresolved.len()
    );
    unresolved.chain([total]).collect()
}
