//! Holds catalogs against what a scan found.

mod baseline;
mod messages;
mod sources;

use std::collections::BTreeMap;
use std::path::PathBuf;

use evcat_core::diagnostic::{Code, Diagnostic, Severity, closest};
use evcat_core::model::{Catalog, Event, distinct};
use evcat_scan::{Report, Site, is_suppressed};

use messages::fits;

pub use baseline::Baseline;

/// A disagreement, with what tells it from others when lines have moved.
pub struct Finding {
    pub catalog: String,
    pub reason: String,
    pub detail: String,
    pub diagnostic: Diagnostic,
}

/// Compares one scan with the catalogs that together describe the code under `roots`.
pub fn compare(report: &Report, catalogs: &[&Catalog], roots: &[PathBuf]) -> Vec<Finding> {
    let mut sites = BTreeMap::<_, Vec<_>>::new();
    for site in &report.sites {
        sites.entry(site.reason.as_str()).or_default().push(site);
    }
    let mut comparison = Comparison { report, catalogs, sites, findings: Vec::new() };
    comparison.check_sites();
    for catalog in catalogs {
        for event in catalog.events() {
            comparison.check_emitted(catalog, event);
        }
        comparison.check_sources(catalog, roots);
    }
    let mut findings = comparison.findings;
    findings.retain(|finding| !is_suppressed(&finding.diagnostic));
    findings
}

struct Comparison<'a> {
    report: &'a Report,
    catalogs: &'a [&'a Catalog],
    sites: BTreeMap<&'a str, Vec<&'a Site>>,
    findings: Vec<Finding>,
}

impl<'a> Comparison<'a> {
    fn check_sites(&mut self) {
        let listed: Vec<_> = self.catalogs.iter().map(|c| (*c, c.events_by_reason())).collect();
        for site in &self.report.sites {
            let reason = site.reason.as_str();
            let entries = listed.iter().filter_map(|(c, events)| Some((*c, *events.get(reason)?)));
            let entries: Vec<_> = entries.collect();
            let is_described = |event: &Event| event.variants.iter().any(|v| fits(site, v));
            match entries.first() {
                None => self.report_uncatalogued(site),
                Some(_) if entries.iter().any(|(_, event)| is_described(event)) => {}
                Some((catalog, event)) => self.report_difference(site, catalog, event),
            }
        }
    }

    fn report_uncatalogued(&mut self, site: &Site) {
        let Some(catalog) = self.catalogs.first() else { return };
        let problem = format!("`{}` is emitted here, but is not in the catalog", site.reason);
        let mut found = Diagnostic::new(Code::UncataloguedReason, &site.location.span, problem);
        let events = self.catalogs.iter().flat_map(|catalog| catalog.events());
        let unemitted = events.map(|event| event.reason.as_str());
        let unemitted = unemitted.filter(|reason| !self.sites.contains_key(reason));
        let mut nevers = self.catalogs.iter().flat_map(|catalog| &catalog.never);
        if let Some(never) = nevers.find(|never| *never.reason == site.reason) {
            found.related(&never.reason.span, "the catalog says that it never fires");
        }
        found.help(match closest(&site.reason, unemitted) {
            Some(likely) => format!("did you mean `{likely}`, which nothing emits?"),
            None => format!("add it to {}", catalog.file()),
        });
        self.add(catalog, &site.reason, "", found);
    }

    fn report_difference(&mut self, site: &Site, catalog: &Catalog, event: &Event) {
        let Site { reason, event_type, message, location, .. } = site;
        let alike: Vec<_> = event.variants.iter().filter(|v| v.event_type == *event_type).collect();
        let Some(nearest) = messages::nearest(message, &alike) else {
            let other = distinct(event.variants.iter().map(|v| v.event_type.as_str())).join(" or ");
            let problem = format!("`{reason}` is {event_type} here, but {other} in the catalog");
            let mut found = Diagnostic::new(Code::WrongType, &location.span, problem);
            found.related(&event.reason.span, "the catalog's entry");
            found.help("change one of them; if it is both, give each type a variant");
            return self.add_for(catalog, event, event_type.as_str(), found);
        };
        let problem = format!("the catalog lacks this message of `{reason}`: {}", message.template);
        let mut found = Diagnostic::new(Code::WrongMessage, &location.span, problem);
        found.related(&nearest.span, "the nearest message there");
        found.help("change one of them, or add this one under `variants`");
        self.add_for(catalog, event, &message.template.shape(), found);
    }

    fn check_emitted(&mut self, catalog: &Catalog, event: &Event) {
        let reason = &event.reason;
        let Some(sites) = self.sites.get(reason.as_str()).cloned() else {
            // A deprecated reason stays listed for a while after the code stops emitting it.
            if event.deprecated.is_none() {
                let problem = format!("`{reason}` is in the catalog, but nothing emits it");
                let mut found = Diagnostic::new(Code::UnemittedReason, reason, problem);
                found.help("emit it, deprecate it, or move it to `never`");
                self.soften(&mut found, reason);
                self.add_for(catalog, event, "", found);
            }
            return;
        };
        // A reworded message is one fault, and it is reported in the code.
        if sites.iter().any(|site| !event.variants.iter().any(|variant| fits(site, variant))) {
            return;
        }
        for variant in &event.variants {
            if let Some(name) = &variant.name
                && !sites.iter().any(|site| fits(site, variant))
                && !variant.allowed.contains(&Code::UnemittedMessage)
            {
                let problem = format!("nothing emits the variant `{name}` of `{reason}`");
                let mut found = Diagnostic::new(Code::UnemittedMessage, name, problem);
                found.help("emit it, or remove the variant");
                self.soften(&mut found, reason);
                self.add(catalog, reason, name, found);
            }
        }
    }

    /// Makes a warning of a claim that something is absent, if the scan may have missed it.
    fn soften(&self, found: &mut Diagnostic, reason: &str) {
        let unresolved = self.report.unresolved.iter().filter(|site| site.may_be(reason));
        let unresolved = unresolved.map(|site| (&site.location, "has a reason that is not known"));
        let skipped = self.report.skipped.iter().map(|file| (&file.location, "could not be read"));
        if let Some((place, what)) = unresolved.chain(skipped).next() {
            found.severity = Severity::Warning;
            found.note(format!("{}:{} {what}, and may emit it", place.file, place.line));
        }
    }

    fn sites_of(&self, event: &Event) -> impl Iterator<Item = &'a Site> {
        self.sites.get(event.reason.as_str()).into_iter().flatten().copied()
    }

    fn add_for(&mut self, catalog: &Catalog, event: &Event, detail: &str, found: Diagnostic) {
        if !event.allowed.contains(&found.code) {
            self.add(catalog, &event.reason, detail, found);
        }
    }

    fn add(&mut self, catalog: &Catalog, reason: &str, detail: &str, diagnostic: Diagnostic) {
        let (catalog, reason, detail) = (catalog.name.to_string(), reason.into(), detail.into());
        self.findings.push(Finding { catalog, reason, detail, diagnostic });
    }
}
