//! Whether each `source` still names code that leads to its events.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use evcat_core::diagnostic::Code;
use evcat_core::model::{Catalog, Event, Source, Variant};
use evcat_core::paths;
use evcat_core::source::Text;
use evcat_scan::{Function, Report};
use indexmap::IndexMap;

use super::comparison::Comparison;

/// Indexes into [`Report::functions`].
type Functions = Rc<BTreeSet<usize>>;
type Message<'a> = (&'a Event, &'a Variant);

pub fn compare(comparison: &mut Comparison<'_>, catalog: &Catalog, code: &mut CodeIndex<'_>) {
    // A group's sources are inherited by all of its events, and each needs only one of them.
    let mut messages_by_source = IndexMap::<_, (&Source, &Text, Vec<Message<'_>>)>::new();
    for message in catalog.variants() {
        for source in &message.1.sources {
            let Some(written) = source.function.as_ref().or(source.file.as_ref()) else { continue };
            let entry = messages_by_source.entry(written.span.position_key());
            entry.or_insert((source, written, Vec::new())).2.push(message);
        }
    }
    let (mut leading, mut reached, mut sound) = (HashMap::new(), HashSet::new(), Vec::new());
    for (source, written, mut messages) in messages_by_source.into_values() {
        // The first of them is blamed, so an excuse counts only if all have one.
        messages.sort_by_key(|(_, variant)| variant.allows(Code::StaleSource));
        let named = match code.look_up(source) {
            Ok(named) => named,
            Err(Gone { place, problem, help }) => {
                reached.extend(messages.iter().map(|(event, _)| event.reason.as_str()));
                let (event, variant) = messages[0];
                let identity = (catalog, &*event.reason, &*source.to_string());
                comparison
                    .report(Code::StaleSource, place, problem, identity)
                    .under(&variant.allowed)
                    .help(help);
                continue;
            }
        };
        messages.retain(|(event, _)| !comparison.sites_of(&event.reason).is_empty());
        let mut led: Vec<_> = messages.iter().map(|(event, _)| event.reason.as_str()).collect();
        led.retain(|&reason| {
            let find = || comparison.report.leading_to(comparison.sites_of(reason).iter().copied());
            !leading.entry(reason).or_insert_with(find).is_disjoint(&named)
        });
        if let (None, Some(&first)) = (led.first(), messages.first()) {
            reached.extend(messages.iter().map(|(event, _)| event.reason.as_str()));
            report_astray(comparison, catalog, first, source, written);
        }
        reached.extend(led);
        sound.extend(messages.into_iter().map(|message| (message, source, written)));
    }
    for (message, source, written) in sound {
        if reached.insert(&message.0.reason) {
            report_astray(comparison, catalog, message, source, written);
        }
    }
}

fn report_astray(
    comparison: &mut Comparison<'_>,
    catalog: &Catalog,
    (event, variant): Message<'_>,
    source: &Source,
    at: &Text,
) {
    let site = comparison.sites_of(&event.reason)[0];
    let problem = format!("`{at}` does not lead to `{}`", event.reason);
    comparison
        .report_absence(
            Code::StaleSource,
            at,
            problem,
            (catalog, &event.reason, &source.to_string()),
        )
        .under(&variant.allowed)
        .related(&site.location.span, "it is emitted here")
        .help(format!("set `source` to `{}`, or to a function that calls it", site.function));
}

/// The scanned functions, by what a `source` can call them.
pub struct CodeIndex<'a> {
    report: &'a Report,
    /// Each root, and then the folders above them.
    bases: Vec<PathBuf>,
    by_name: HashMap<&'a str, Vec<usize>>,
    by_file: BTreeMap<&'a Path, Vec<usize>>,
    by_written_file: HashMap<String, Option<Functions>>,
}

struct Gone<'a> {
    place: &'a Text,
    problem: String,
    help: String,
}

impl<'a> CodeIndex<'a> {
    pub fn new(report: &'a Report, roots: &[PathBuf]) -> Self {
        let roots: Vec<_> = roots.iter().map(|root| paths::absolute(root)).collect();
        let above = roots.iter().flat_map(|root| root.ancestors().skip(1)).map(Path::to_owned);
        let bases = roots.iter().cloned().chain(above).collect();
        let (mut by_name, mut by_file) =
            (HashMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (index, function) in report.functions.iter().enumerate() {
            by_name.entry(&*function.name).or_default().push(index);
            by_file.entry(&*function.path).or_default().push(index);
        }
        Self { report, bases, by_name, by_file, by_written_file: HashMap::new() }
    }

    fn look_up<'s>(&mut self, source: &'s Source) -> Result<Functions, Gone<'s>> {
        let in_file = source.file.as_ref().map(|file| {
            self.in_file(file).ok_or_else(|| Gone {
                place: file,
                problem: format!("`{file}` is gone"),
                help: "give its path from the controller's folder, or from the repository's".into(),
            })
        });
        let in_file = in_file.transpose()?;
        let Some(function) = &source.function else { return Ok(in_file.unwrap_or_default()) };
        let anywhere =
            self.by_name.get(Function::bare_name(function)).map_or(&[][..], Vec::as_slice);
        let is_there = |index: &usize| in_file.as_ref().is_none_or(|there| there.contains(index));
        let named: BTreeSet<_> = anywhere.iter().copied().filter(is_there).collect();
        if !named.is_empty() {
            return Ok(named.into());
        }
        let place = source.file.as_ref().map_or("the code".to_owned(), |file| format!("`{file}`"));
        let help = match anywhere.first() {
            Some(&moved) => {
                format!("there is one in {}", paths::display(&self.report.functions[moved].path))
            }
            None => "name the function that emits the event now".to_owned(),
        };
        Err(Gone {
            place: function,
            problem: format!("{place} has no function `{function}`"),
            help,
        })
    }

    fn in_file(&mut self, written: &str) -> Option<Functions> {
        if !self.by_written_file.contains_key(written) {
            let found = self.find_file(written).map(|path| Rc::new(self.below(&path).collect()));
            self.by_written_file.insert(written.to_owned(), found);
        }
        self.by_written_file[written].clone()
    }

    /// Looks from each base, and then for a file whose path ends so.
    fn find_file(&self, written: &str) -> Option<PathBuf> {
        let candidates =
            || self.bases.iter().map(|base| paths::absolute(&paths::resolve(base, written)));
        let tail = paths::resolve(Path::new(""), written);
        (candidates().find(|path| self.below(path).next().is_some()))
            .or_else(|| self.by_file.keys().find(|file| file.ends_with(&tail)).map(PathBuf::from))
            .or_else(|| candidates().find(|path| path.exists()))
    }

    fn below(&self, path: &Path) -> impl Iterator<Item = usize> {
        let from_here = self
            .by_file
            .range::<Path, _>((std::ops::Bound::Included(path), std::ops::Bound::Unbounded));
        from_here
            .take_while(move |(file, _)| file.starts_with(path))
            .flat_map(|(_, all)| all)
            .copied()
    }
}
