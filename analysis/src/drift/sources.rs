//! Whether each `source` still names code that leads to its events.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use evcat_core::diagnostic::{Code, Diagnostic};
use evcat_core::model::{Catalog, Event, Source};
use evcat_core::paths;
use evcat_core::source::Text;
use evcat_scan::Report;
use indexmap::IndexMap;

use super::Comparison;

impl Comparison<'_> {
    pub(super) fn check_sources(&mut self, catalog: &Catalog, roots: &[PathBuf]) {
        // A group's sources are inherited by all of its events, and each needs only one of them.
        let mut heirs = IndexMap::<_, (&Source, Vec<&Event>)>::new();
        for (event, variant) in catalog.variants() {
            for source in &variant.sources {
                heirs.entry(identity(source)).or_insert((source, Vec::new())).1.push(event);
            }
        }
        let mut reached = BTreeSet::new();
        let mut sound = Vec::new();
        for (source, events) in heirs.into_values() {
            let Some(written) = written(source) else { continue };
            let named = match look_up(source, self.report, roots) {
                Ok(named) => named,
                Err(found) => {
                    reached.extend(events.iter().map(|event| &event.reason));
                    self.add_for(catalog, events[0], &source.to_string(), *found);
                    continue;
                }
            };
            let mut emitted = events;
            emitted.retain(|event| self.sites_of(event).next().is_some());
            let leads_to =
                |event: &&&Event| !self.report.leading_to(self.sites_of(event)).is_disjoint(&named);
            let led: Vec<_> = emitted.iter().filter(leads_to).map(|event| &event.reason).collect();
            if let (None, Some(event)) = (led.first(), emitted.first()) {
                reached.extend(emitted.iter().map(|event| &event.reason));
                self.report_astray(catalog, event, source, written);
            }
            reached.extend(led);
            sound.extend(emitted.into_iter().map(|event| (event, source, written)));
        }
        for (event, source, written) in sound {
            if reached.insert(&event.reason) {
                self.report_astray(catalog, event, source, written);
            }
        }
    }

    fn report_astray(&mut self, catalog: &Catalog, event: &Event, source: &Source, at: &Text) {
        let problem = format!("`{at}` does not lead to `{}`", event.reason);
        let mut found = Diagnostic::new(Code::StaleSource, at, problem);
        if let Some(site) = self.sites_of(event).next() {
            found.related(&site.location.span, "it is emitted here");
            found.help(format!(
                "set `source` to `{}`, or to a function that calls it",
                site.function
            ));
        }
        self.soften(&mut found, &event.reason);
        self.add_for(catalog, event, &source.to_string(), found);
    }
}

fn written(source: &Source) -> Option<&Text> {
    source.function.as_ref().or(source.file.as_ref())
}

fn identity(source: &Source) -> Option<(&str, usize)> {
    written(source).map(|text| (text.span.file.path.as_str(), text.span.range().start))
}

/// The functions that a source names, as indexes into [`Report::functions`].
fn look_up(
    source: &Source,
    report: &Report,
    roots: &[PathBuf],
) -> Result<BTreeSet<usize>, Box<Diagnostic>> {
    let mut functions: BTreeSet<_> = (0..report.functions.len()).collect();
    if let Some(file) = &source.file {
        let Some(path) = find_file(file, report, roots) else {
            let mut found = Diagnostic::new(Code::StaleSource, file, format!("`{file}` is gone"));
            found.help("give its path from the controller's folder, or from the repository's");
            return Err(found.into());
        };
        functions.retain(|&index| report.functions[index].path.starts_with(&path));
    }
    if let Some(function) = &source.function {
        functions.retain(|&index| report.functions[index].is_named(function));
        if functions.is_empty() {
            let place = source.file.as_ref().map_or("the code".to_owned(), |f| format!("`{f}`"));
            let problem = format!("{place} has no function `{function}`");
            let mut found = Diagnostic::new(Code::StaleSource, function, problem);
            found.help(match report.functions.iter().find(|other| other.is_named(function)) {
                Some(moved) => format!("there is one in {}", paths::display(&moved.path)),
                None => "name the function that emits the event now".to_owned(),
            });
            return Err(found.into());
        }
    }
    Ok(functions)
}

/// Looks from each root, then from the folders above them, then for a file whose path ends so.
fn find_file(written: &str, report: &Report, roots: &[PathBuf]) -> Option<PathBuf> {
    let roots: Vec<_> = roots.iter().map(|root| paths::absolute(root)).collect();
    let above = roots.iter().flat_map(|root| root.ancestors().skip(1));
    let bases = roots.iter().map(PathBuf::as_path).chain(above);
    let candidates: Vec<_> =
        bases.map(|base| paths::absolute(&paths::resolve(base, written))).collect();
    let scanned = || report.functions.iter().map(|function| &function.path);
    let tail = paths::resolve(Path::new(""), written);
    (candidates.iter().find(|path| scanned().any(|file| file.starts_with(path))))
        .or_else(|| scanned().find(|file| file.ends_with(&tail)))
        .or_else(|| candidates.iter().find(|path| path.exists()))
        .cloned()
}
