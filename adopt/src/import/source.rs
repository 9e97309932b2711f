//! Groups of events from a scan: one for each file, in the order of the code.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use evcat_core::paths;
use evcat_core::text::is_printable;
use evcat_scan::{Report, Site};
use heck::ToTitleCase;

use super::draft::{Draft, Event, Group, Source, Variant};
use super::guess;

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

pub fn groups(report: &Report, roots: &[PathBuf], guesses_kinds: bool) -> Vec<Group> {
    let (mut draft, mut kinds_by_file) = (Draft::default(), HashMap::new());
    for site in report.sites.iter().filter(|site| site.reason.chars().all(is_printable)) {
        let file = from_root(&site.path, roots);
        if draft.event(&site.reason).is_none() {
            draft
                .group(&group_name(&file))
                .events
                .push(Event::new(&site.reason, &site.location.span));
        }
        let Some(event) = draft.event(&site.reason) else { continue };
        let variant = variant_for(site, event);
        let source = Source {
            function: Some(site.function.clone()),
            file: Some(paths::with_slashes(&file)),
        };
        if !variant.sources.contains(&source) {
            variant.sources.push(source);
        }
        let guess_kind = || guesses_kinds.then(|| guess::kind_near(site, report)).flatten();
        let kind = kinds_by_file.entry(&site.path).or_insert_with(guess_kind).clone();
        let is_new = |kind: &String| !variant.kinds.contains(kind);
        variant.kinds.extend(kind.filter(is_new));
    }
    draft.groups
}

fn variant_for<'a>(site: &Site, event: &'a mut Event) -> &'a mut Variant {
    let message = Some(&site.message).filter(|message| !message.is_free());
    let wording = message.map(|message| message.template.shape());
    let is_same = |variant: &Variant| {
        variant.event_type == site.event_type
            && variant.message.as_ref().map(|message| message.template.shape()) == wording
    };
    let index = event.variants.iter().position(is_same).unwrap_or_else(|| {
        let blank = Variant::new(site.event_type, &site.location.span);
        event.variants.push(Variant { message: message.cloned(), ..blank });
        event.variants.len() - 1
    });
    &mut event.variants[index]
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
