use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;
use evcat_analysis::audit::{Audit, read_events};
use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::text::counted;
use evcat_core::{Error, paths};

use crate::arguments::Reporting;
use crate::console;
use crate::report::{self, Format, Outcome};
use crate::workspace::Workspace;

#[derive(Args)]
pub struct AuditEvents {
    /// The output of `kubectl get events -o json`, a list or a watch [default: standard input]
    file: Option<PathBuf>,
    /// Use only this catalog; may be repeated [default: all of the project's]
    #[arg(long, value_name = "FILE")]
    catalog: Vec<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

impl AuditEvents {
    pub fn run(&self, project: Option<&Path>) -> Result<Outcome, Error> {
        let workspace = Workspace::load(project, &self.catalog, false)?;
        let Reporting { format, deny_warnings } = self.reporting;
        let (name, input) = self.open()?;
        let mut audit = Audit::new(&workspace.catalogs, &name);
        let mut all = Diagnostics::default();
        read_events(input, &name, &mut |event| {
            let mut found = Diagnostics::default();
            audit.observe(event, &mut found);
            workspace.settle(&mut found, deny_warnings);
            // A watch may never end, so a person is told at once.
            if format == Format::Text && !found.is_empty() {
                console::remark(
                    found.to_text(console::remarks_are_coloured()).trim_end_matches('\n'),
                );
                console::remark("");
            }
            all.append(found);
        })?;
        audit.report_unseen(&mut all);
        workspace.settle(&mut all, deny_warnings);
        if format == Format::Text {
            console::print(&summary(&audit, &all))?;
            return Ok(Outcome::of(&all));
        }
        report::findings(&all, format)
    }

    fn open(&self) -> Result<(String, BufReader<impl Read>), Error> {
        let (name, bytes): (_, Box<dyn Read>) =
            match self.file.as_deref().filter(|path| *path != Path::new("-")) {
                Some(path) => (
                    paths::display(path),
                    Box::new(File::open(path).map_err(|e| Error::io("read", path, &e))?),
                ),
                None if io::stdin().is_terminal() => {
                    return Err(Error::usage(
                        "name a file, or pipe in `kubectl get events -o json`",
                    ));
                }
                None => ("<stdin>".to_owned(), Box::new(io::stdin().lock())),
            };
        // PowerShell's `>` writes UTF-16.
        Ok((
            name,
            BufReader::new(
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes),
            ),
        ))
    }
}

fn summary(audit: &Audit<'_>, all: &Diagnostics) -> String {
    let mut lines = Vec::new();
    for found in all.iter() {
        let events =
            audit.repeats.get(&(found.code, found.message.clone())).map(|&n| counted(n, "event"));
        lines.push(match events {
            _ if found.code == Code::UnseenReason => format!("note: {}", found.message),
            events => format!("{}: {}", events.unwrap_or_default(), found.message),
        });
    }
    lines.sort_by_key(|line| !line.starts_with("note"));
    let (audited, ignored) = (counted(audit.audited, "event"), audit.ignored);
    lines.push(format!(
        "audited {audited}, and ignored {ignored} of other controllers: {}\n",
        all.tally()
    ));
    lines.join("\n")
}
