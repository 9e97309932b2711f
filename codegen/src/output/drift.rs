//! A plan as findings.

use std::time::Duration;

use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::files::SavedText;
use evcat_core::paths;
use evcat_core::source::SourceFile;
use evcat_core::text::shell_word;
use similar::TextDiff;

use super::orphans::Orphan;
use super::plan::{Plan, place};

const MAX_DIFF_LINES: usize = 12;
const MAX_DIFF_COLUMNS: usize = 200;

impl Plan {
    /// Reports every difference. `mend` is the command that removes them.
    pub fn drift(self, mend: &str) -> Diagnostics {
        let mut found = self.obstacles;
        let help = format!("run `{mend}`");
        for file in self.files.into_values().filter(|file| !file.is_fresh()) {
            let (wanted, path) = (file.wanted_lines(), file.path);
            let Some(current) = file.current.map(SavedText::into_uniform) else {
                found
                    .report(Code::MissingOutput, place(&path), "this output is missing")
                    .help(&help);
                continue;
            };
            let same_lines =
                current.lines().zip(wanted.lines()).take_while(|(a, b)| a == b).count();
            let diff = short_diff(&current, &wanted);
            let line = SourceFile::new(paths::display(&path), current).line_span(same_lines + 1);
            found
                .report(Code::StaleOutput, &line, "this output is stale, or was edited by hand")
                .note(format!("what would change:\n{diff}"))
                .help(&help);
        }
        for Orphan { path, is_own } in &self.orphans {
            let help = if *is_own {
                format!("{help} to delete it")
            } else {
                let file = paths::display(path);
                format!(
                    "it may be a copy, so evcat leaves it: run `rm {}`, or list it under `outputs`",
                    shell_word(&file)
                )
            };
            let problem = "no catalog generates this file, so nothing keeps it fresh";
            found.report(Code::OrphanedOutput, place(path), problem).help(help);
        }
        found
    }
}

fn short_diff(current: &str, wanted: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(current, wanted);
    let unified = diff.unified_diff().context_radius(0).to_string();
    let shorten = |line: &str| match line.char_indices().nth(MAX_DIFF_COLUMNS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<_> = unified.lines().take(MAX_DIFF_LINES).map(shorten).collect();
    if let rest @ 1.. = unified.lines().count() - lines.len() {
        lines.push(format!("… and {rest} more lines"));
    }
    lines.join("\n")
}
