//! Reasons, types and messages: what the code has and the catalogs lack, and the other way round.

use std::collections::{HashMap, HashSet};
use std::ptr;

use evcat_core::diagnostic::{Code, Lookalikes};
use evcat_core::model::{Catalog, Event, EventType, Variant};
use evcat_scan::Site;

use super::comparison::Comparison;
use super::facets;
use super::messages::{Fitting, has_type};

/// `catalogs` together describe the code. Only those that are `judged` get findings of their own.
pub fn compare(comparison: &mut Comparison<'_>, catalogs: &[&Catalog], judged: &[&Catalog]) {
    let mut entries = HashMap::<_, Vec<_>>::new();
    for &catalog in catalogs {
        for event in catalog.events() {
            let fitting = Fitting::new(event, comparison.sites_of(&event.reason));
            entries.entry(event.reason.as_str()).or_default().push((catalog, event, fitting));
        }
    }
    report_uncatalogued(comparison, catalogs, |reason| entries.contains_key(reason));
    for listed in entries.values() {
        let mut rejections = HashMap::<_, usize>::new();
        for &site in listed.iter().flat_map(|(.., fitting)| &fitting.misfits) {
            *rejections.entry(ptr::from_ref(site)).or_default() += 1;
        }
        let mut described = HashMap::<_, Vec<_>>::new();
        for (_, event, fitting) in listed {
            for (site, numbers) in &fitting.fits {
                let variants = numbers.iter().map(|&number| &event.variants[number]);
                described.entry(ptr::from_ref(*site)).or_default().extend(variants);
            }
        }
        let is_another_catalogs = |site: &Site| rejections[&ptr::from_ref(site)] < listed.len();
        for (catalog, event, fitting) in listed {
            if judged.iter().any(|each| ptr::eq(*each, *catalog)) {
                compare_event(comparison, catalog, event, fitting, is_another_catalogs);
                for (site, numbers) in &fitting.fits {
                    let own = (*catalog, &event.variants[numbers[0]]);
                    facets::compare(comparison, site, own, &described[&ptr::from_ref(*site)]);
                }
                report_format_faults(comparison, catalog, event);
            }
        }
    }
}

fn report_format_faults(comparison: &mut Comparison<'_>, catalog: &Catalog, event: &Event) {
    for site in comparison.sites_of(&event.reason).to_vec() {
        let Some(fault) = &site.format_fault else { continue };
        let identity = (catalog, &*site.reason, &*site.message.template.shape());
        comparison
            .report(Code::FormatMismatch, &site.location.span, fault.clone(), identity)
            .under(event.allowed_throughout(Code::FormatMismatch))
            .help("give each verb one value, in a call that formats");
    }
}

fn report_uncatalogued(
    comparison: &mut Comparison<'_>,
    catalogs: &[&Catalog],
    is_listed: impl Fn(&str) -> bool,
) {
    let Some(catalog) = catalogs.first() else { return };
    let reasons = catalogs.iter().flat_map(|each| each.events()).map(|event| event.reason.as_str());
    let unemitted =
        Lookalikes::new(reasons.filter(|reason| comparison.sites_of(reason).is_empty()));
    let nevers = catalogs.iter().flat_map(|each| &each.never).rev();
    let nevers: HashMap<_, _> = nevers.map(|never| (never.reason.as_str(), never)).collect();
    let files: Vec<_> = catalogs.iter().map(|each| each.file()).collect();
    for Site { reason, location, .. } in
        comparison.report.sites.iter().filter(|site| !is_listed(&site.reason))
    {
        let problem = format!("`{reason}` is emitted here, but is not in the catalog");
        let found = comparison.report(
            Code::UncataloguedReason,
            &location.span,
            problem,
            (catalog, reason, ""),
        );
        if let Some(never) = nevers.get(reason.as_str()) {
            found.related(&never.reason.span, "the catalog says that it never fires");
        }
        found.help(match unemitted.closest(reason) {
            Some(likely) => format!("did you mean `{likely}`, which nothing emits?"),
            None => format!("add it to {}", evcat_core::text::listed(&files, "or")),
        });
    }
}

fn compare_event(
    comparison: &mut Comparison<'_>,
    catalog: &Catalog,
    event: &Event,
    fitting: &Fitting<'_>,
    is_another_catalogs: impl Fn(&Site) -> bool,
) {
    let reason = &event.reason;
    if comparison.sites_of(reason).is_empty() {
        // A deprecated reason stays listed for a while after the code stops emitting it.
        if event.deprecated.is_none() {
            let problem = format!("`{reason}` is in the catalog, but nothing emits it");
            comparison
                .report_absence(Code::UnemittedReason, reason, problem, (catalog, reason, ""))
                .under(event.allowed_throughout(Code::UnemittedReason))
                .help("emit it, deprecate it, or move it to `never`");
        }
        return;
    }
    // A reworded message is one fault, and it is reported in the code.
    let mut reworded = HashSet::new();
    for (&site, number) in fitting.misfits.iter().zip(fitting.intended()) {
        if !(is_another_catalogs(site) && fitting.is_emitted[number]) {
            reworded.insert(number);
            report_difference(comparison, site, catalog, event, &event.variants[number]);
        }
    }
    for (number, variant) in event.variants.iter().enumerate() {
        if let Some(name) = &variant.name
            && !fitting.is_emitted[number]
            && !reworded.contains(&number)
        {
            let problem = format!("nothing emits the variant `{name}` of `{reason}`");
            comparison
                .report_absence(Code::UnemittedMessage, name, problem, (catalog, reason, name))
                .under(&variant.allowed)
                .help("emit it, or remove the variant");
        }
    }
}

fn report_difference(
    comparison: &mut Comparison<'_>,
    site: &Site,
    catalog: &Catalog,
    event: &Event,
    intended: &Variant,
) {
    let Site { reason, message, location, .. } = site;
    if let Some(nearest) = intended.message.as_ref().filter(|_| has_type(site, intended)) {
        let problem = if message.is_free() {
            format!(
                "the message of `{reason}` is a bare value here, but has fixed text in the catalog"
            )
        } else {
            format!("the catalog lacks this message of `{reason}`: {}", message.template)
        };
        let identity = (catalog, &**reason, &*message.template.shape());
        comparison
            .report(Code::WrongMessage, &location.span, problem, identity)
            .under(&intended.allowed)
            .related(&nearest.span, "the nearest message there")
            .help("change one of them, or add this one under `variants`");
        return;
    }
    let own = site.event_type.map_or("", EventType::as_str);
    let problem = format!("`{reason}` is {own} here, but {} in the catalog", intended.event_type);
    comparison
        .report(Code::WrongType, &location.span, problem, (catalog, reason, own))
        .under(&intended.allowed)
        .related(&event.reason.span, "the catalog's entry")
        .help("change one of them; if it is both, give each type a variant");
}
