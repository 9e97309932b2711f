use std::path::{Path, PathBuf};

use clap::Args;
use evcat_adopt::import::{Inputs, import};
use evcat_core::diagnostic::Diagnostics;
use evcat_core::text::counted;
use evcat_core::{Error, read};

use crate::console;
use crate::report::{self, Format, Outcome};
use crate::scanning::Subject;
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Import {
    /// Pages (Markdown, MDX or pasted text), and folders or files of Go or Rust
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The reporting controller [default: a guess]
    #[arg(long, value_name = "NAME")]
    controller: Option<String>,
    /// The kind of object that the events are about [default: a guess]
    #[arg(long)]
    kind: Option<String>,
    /// Fail if anything is skipped, or if page and code disagree
    #[arg(long)]
    deny_warnings: bool,
}

impl Import {
    pub fn run(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let workspace = Workspace::without_catalogs(project)?;
        let is_source = |path: &PathBuf| path.is_dir() || evcat_scan::is_source_file(path);
        let (roots, pages): (Vec<_>, Vec<_>) = self.paths.iter().cloned().partition(is_source);
        let mut found = Diagnostics::default();
        let mut texts = Vec::new();
        for path in &pages {
            let text = read::encoding::read(path, &mut found);
            texts.extend(text.map_err(|error| Error::io("read", path, &error))?);
        }
        if found.has_errors() {
            return Err(found.into());
        }
        let subject = Subject { roots, catalogs: Vec::new(), traces_callers: !pages.is_empty() };
        let report =
            (!subject.roots.is_empty()).then(|| subject.scan(&workspace.project)).transpose()?;
        if let Some(report) = &report {
            report.note_skipped(&mut found);
            report.note_unresolved(&mut found);
        }
        let imported = import(&Inputs {
            pages: &texts,
            source: report.as_ref().map(|report| (report, &subject.roots[..])),
            controller: self.controller.as_deref(),
            kind: self.kind.as_deref(),
        });
        found.append(imported.diagnostics);
        workspace.settle(&mut found, self.deny_warnings);
        let outcome = report::findings(&found, Format::Text)?;
        if imported.events == 0 {
            console::remark(
                "found no event: a page needs a table with a column named Reason or Event, and source needs a call to a recorder",
            );
            return Ok(Outcome::Findings);
        }
        console::print(&imported.catalog)?;
        console::remark(&format!("imported {}", counted(imported.events, "reason")));
        Ok(outcome)
    }
}
