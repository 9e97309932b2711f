//! Runs scans for `scan`, `check` and `import`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use evcat_analysis::drift::{self, Baseline, Finding};
use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::model::Catalog;
use evcat_core::project::Project;
use evcat_core::read::values::entries;
use evcat_core::{Error, paths};
use evcat_scan::{DeclaredWrapper, Options, Progress, Report};
use indicatif::{ProgressBar, ProgressDrawTarget};

use crate::workspace::Workspace;

/// A scan that ends sooner shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// Some code, and the catalogs that together describe it.
pub struct Subject<'a> {
    pub roots: Vec<PathBuf>,
    pub catalogs: Vec<&'a Catalog>,
    /// Whether `source` keys are to be checked, which takes longer.
    pub traces_callers: bool,
}

impl<'a> Subject<'a> {
    /// Those that `scan.roots` names. Catalogs with the same roots are one subject.
    pub fn of_project(workspace: &'a Workspace) -> Result<Vec<Self>, Error> {
        let Workspace { project, catalogs, .. } = workspace;
        let mut problems = Diagnostics::default();
        let mut subjects = Vec::<Self>::new();
        for (name, written) in entries(project.scan.roots.as_ref()) {
            let Some(catalog) = catalogs.iter().find(|catalog| catalog.name == *name) else {
                if workspace.has_every_catalog {
                    let names = catalogs.iter().map(|catalog| catalog.name.as_str());
                    let problem = format!("no catalog is named `{name}`");
                    problems.report_unknown(Code::InvalidValue, name, problem, names);
                }
                continue;
            };
            let mut roots = Vec::new();
            for root in &written.0 {
                let path = paths::absolute(&paths::resolve(&project.root, root));
                if !path.exists() {
                    problems
                        .report(Code::UnreadableFile, root, format!("`{root}` does not exist"))
                        .help("give the controller's folder, from the project file's");
                }
                roots.push(path);
            }
            roots.sort();
            match subjects.iter_mut().find(|subject| subject.roots == roots) {
                Some(subject) => subject.catalogs.push(catalog),
                None => {
                    subjects.push(Self { roots, catalogs: vec![catalog], traces_callers: true });
                }
            }
        }
        if problems.is_empty() { Ok(subjects) } else { Err(problems.into()) }
    }

    pub fn scan(&self, project: &Project) -> Result<Report, Error> {
        let mut problems = Diagnostics::default();
        let wrappers = DeclaredWrapper::all(&project.scan, &mut problems);
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let started = Instant::now();
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden());
        let progress = |progress| match progress {
            Progress::Found(files) => bar.inc_length(files as u64),
            Progress::Read => {
                if started.elapsed() > QUIET_TIME && bar.is_hidden() {
                    // It stays hidden unless standard error is a terminal.
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.inc(1);
            }
        };
        let options = Options {
            catalogs: &self.catalogs,
            wrappers: &wrappers,
            traces_callers: self.traces_callers,
            progress: &progress,
        };
        let report = evcat_scan::scan(&self.roots, &options);
        bar.finish_and_clear();
        report
    }
}

/// The scans of several subjects, and how they differ from their catalogs.
#[derive(Default)]
pub struct Survey<'a> {
    pub report: Report,
    pub findings: Vec<Finding>,
    pub catalogs: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn take(subjects: &[Subject<'a>], project: &Project) -> Result<Self, Error> {
        let mut survey = Self::default();
        for subject in subjects {
            let report = subject.scan(project)?;
            survey.findings.extend(drift::compare(&report, &subject.catalogs, &subject.roots));
            survey.catalogs.extend(subject.catalogs.iter().map(|catalog| catalog.name.as_str()));
            survey.report.absorb(report);
        }
        Ok(survey)
    }

    /// What the baseline does not excuse, and the files that were skipped.
    pub fn diagnostics(&self, baseline: Option<PathBuf>) -> Result<Diagnostics, Error> {
        let baseline = baseline.filter(|_| !self.catalogs.is_empty());
        let baseline = baseline.map(|path| Baseline::load(&path)).transpose()?;
        let mut found = Diagnostics::default();
        baseline.unwrap_or_default().apply(&self.findings, &self.catalogs, &mut found);
        self.report.note_skipped(&mut found);
        Ok(found)
    }
}

pub fn baseline_of(project: &Project) -> Option<PathBuf> {
    project.scan.baseline.as_ref().map(|file| paths::resolve(&project.root, file))
}
