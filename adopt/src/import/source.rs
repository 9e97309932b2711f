//! Groups of events from a scan: one for each file, in the order of the code.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use evcat_core::paths;
use evcat_core::text::is_printable;
use evcat_scan::Report;
use heck::ToTitleCase;
use indexmap::IndexMap;

use super::draft::{Event, Group, Source, Variant};
use super::guess;
use super::inputs::Inputs;

/// Names of files that say less than their folder's.
const PLAIN_NAMES: &[&str] = &[
    "controller",
    "event",
    "events",
    "lib",
    "main",
    "mod",
    "reconcile",
    "reconciler",
    "src",
    "sync",
];

pub fn groups(report: &Report, roots: &[PathBuf], stated: &Inputs<'_>) -> Vec<Group> {
    let (mut events, mut kinds_by_file) = (IndexMap::new(), HashMap::new());
    let (mut variant_numbers, mut known_sources) = (HashMap::new(), HashSet::new());
    for site in report.sites.iter().filter(|site| site.reason.chars().all(is_printable)) {
        let file = from_root(&site.path, roots);
        let new_event = || (group_name(&file), Event::new(&site.reason, &site.location.span));
        let (_, event) = events.entry(&site.reason).or_insert_with(new_event);
        let message = Some(&site.message).filter(|message| !message.is_free());
        let shape =
            (&site.reason, site.event_type, message.map(|message| message.template.shape()));
        let number = *variant_numbers.entry(shape).or_insert_with(|| {
            let blank = Variant::new(site.event_type, &site.location.span);
            event.variants.push(Variant { message: message.cloned(), ..blank });
            event.variants.len() - 1
        });
        let variant = &mut event.variants[number];
        if known_sources.insert((&site.reason, number, &site.function, &site.path)) {
            let (function, file) = (Some(site.function.clone()), Some(paths::with_slashes(&file)));
            variant.sources.push(Source { function, file });
        }
        variant.actions.extend(site.action.clone());
        if stated.controller.is_none() {
            add_new(&mut variant.controllers, &site.controllers);
        }
        if stated.kind.is_none() {
            add_new(&mut variant.kinds, &site.kinds);
            if site.kinds.is_empty() {
                let near = kinds_by_file
                    .entry(&site.path)
                    .or_insert_with(|| guess::kind_near(site, report));
                add_new(&mut variant.kinds, &*near);
            }
        }
    }
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (group, event) in events.into_values() {
        groups.entry(group).or_default().push(event);
    }
    groups.into_iter().map(|(name, events)| Group { name, events, ..Group::default() }).collect()
}

fn add_new<'a>(known: &mut Vec<String>, more: impl IntoIterator<Item = &'a String>) {
    for name in more {
        if !known.contains(name) {
            known.push(name.clone());
        }
    }
}

/// The way to `file` from the root that holds it, or else from the nearest folder above a root.
fn from_root(file: &Path, roots: &[PathBuf]) -> PathBuf {
    let roots: Vec<_> = roots.iter().map(|root| paths::absolute(root)).collect();
    let bases = roots.iter().flat_map(|root| root.ancestors()).filter(|base| *base != file);
    let ways = bases.filter_map(|base| file.strip_prefix(base).ok());
    ways.min_by_key(|way| way.components().count()).unwrap_or(file).to_owned()
}

fn group_name(file: &Path) -> String {
    let names = file.ancestors().filter_map(|path| path.file_stem()?.to_str());
    let mut names =
        names.map(|name| name.trim_end_matches("_controller").trim_end_matches("_reconciler"));
    let name = names.find(|name| !PLAIN_NAMES.contains(name)).map(str::to_title_case);
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| "Events".to_owned())
}
