//! Changes to reasons, and to what people filter them by.

use std::collections::BTreeSet;

use evcat_core::diagnostic::closest;
use evcat_core::model::{Catalog, Event, Variant};
use evcat_core::project::Class;
use evcat_core::source::Text;

use super::change::{Changes, is_reworded};
use super::messages;
use super::pairing::Pairing;

/// Something that a field selector or a rule can ask for.
struct Facet {
    name: &'static str,
    changed: &'static str,
    added: (&'static str, Class),
    of_variant: fn(&Variant) -> BTreeSet<&str>,
    /// What passes down from the top of a catalog.
    of_catalog: fn(&Catalog) -> Option<&Text>,
}

const FACETS: [Facet; 3] = [
    Facet {
        name: "type",
        changed: "type-changed",
        added: ("type-added", Class::Attention),
        of_variant: |variant| [variant.event_type.as_str()].into(),
        of_catalog: |_| None,
    },
    Facet {
        name: "kind",
        changed: "kind-changed",
        added: ("kind-added", Class::Compatible),
        of_variant: |variant| variant.kinds.iter().map(Text::as_str).collect(),
        of_catalog: |catalog| catalog.kinds.first(),
    },
    Facet {
        name: "controller",
        changed: "controller-changed",
        added: ("controller-added", Class::Compatible),
        of_variant: |variant| [variant.controller.as_str()].into(),
        of_catalog: |catalog| Some(&catalog.controller),
    },
];

pub fn compare(old: &Catalog, new: &Catalog, changes: &mut Changes<'_>) {
    let (before, after) = (old.events_by_reason(), new.events_by_reason());
    let mut added: Vec<_> =
        new.events().filter(|event| !before.contains_key(&*event.reason)).collect();
    for event in &added {
        let message = format!("`{}` is new", event.reason);
        changes.add(Class::Compatible, "reason-added", &event.reason, message).at(&event.reason);
    }
    added.sort_by_key(|event| &event.reason);
    for event in old.events() {
        let Some(now) = after.get(&*event.reason) else {
            report_removal(event, &added, changes);
            continue;
        };
        let variants = messages::pair(event, now);
        for facet in &FACETS {
            compare_facet(facet, old, [event, now], &variants, changes);
        }
        messages::compare(now, &variants, changes);
        compare_details(event, now, &variants, changes);
    }
}

fn report_removal(event: &Event, added: &[&Event], changes: &mut Changes<'_>) {
    let reason = &event.reason;
    if event.deprecated.is_some() {
        let message = format!("`{reason}`, which was deprecated, is gone");
        changes.add(Class::Compatible, "reason-retired", reason, message);
        return;
    }
    let shares_message = |other: &&&Event| {
        let is_shared = |own: &Variant| other.variants.iter().any(|v| v.message == own.message);
        event.variants.iter().any(|own| own.message.is_some() && is_shared(own))
    };
    let by_name = closest(reason, added.iter().map(|other| other.reason.as_str()));
    let likely = (added.iter().find(shares_message))
        .or_else(|| added.iter().find(|other| by_name == Some(&other.reason)))
        .or_else(|| added.iter().find(|other| other.trigger == event.trigger));
    let guess = likely.map(|other| format!("; it was likely renamed to `{}`", other.reason));
    let message =
        format!("`{reason}` was removed without a deprecation{}", guess.unwrap_or_default());
    let change = changes.add(Class::Breaking, "reason-removed", reason, message);
    let notice = likely.map_or("{since: VERSION}".to_owned(), |other| {
        format!("{{replaced_by: {}}}", other.reason)
    });
    change.help = Some(format!("keep it for a release, with `deprecated: {notice}`"));
    if let Some(other) = likely {
        change.at(&other.reason);
    }
}

fn compare_facet(
    facet: &Facet,
    old: &Catalog,
    events: [&Event; 2],
    variants: &Pairing<'_, Variant>,
    changes: &mut Changes<'_>,
) {
    let overall = events
        .map(|event| event.variants.iter().flat_map(facet.of_variant).collect::<BTreeSet<_>>());
    let each = variants.pairs.iter().map(|&(old, new)| [old, new].map(facet.of_variant));
    let narrowed = [overall.clone()].into_iter().chain(each).find(|[was, is]| !was.is_subset(is));
    let listed = |values: &BTreeSet<&str>| {
        format!("`{}`", values.iter().copied().collect::<Vec<_>>().join("` or `"))
    };
    let (reason, name) = (&events[1].reason, facet.name);
    if let Some([was, is]) = &narrowed {
        let defaults = [old, changes.catalog].map(facet.of_catalog);
        let is_default = |values: &BTreeSet<&str>, text: &Text| values.iter().eq([&text.as_str()]);
        // What changed once, at the top, is one change and not one for each reason.
        let (subject, place) = match defaults {
            [Some(before), Some(after)] if is_default(was, before) && is_default(is, after) => {
                (&changes.catalog.name, after)
            }
            _ => (reason, reason),
        };
        let message =
            format!("The {name} of `{subject}` changed from {} to {}", listed(was), listed(is));
        changes.add(Class::Breaking, facet.changed, subject, message).at(place);
    } else if overall[0] != overall[1] {
        let message = format!(
            "The {name} of `{reason}` can now also be {}",
            listed(&(&overall[1] - &overall[0]))
        );
        changes.add(facet.added.1, facet.added.0, reason, message).at(reason);
    }
}

fn compare_details(
    old: &Event,
    new: &Event,
    variants: &Pairing<'_, Variant>,
    changes: &mut Changes<'_>,
) {
    let reason = &new.reason;
    let mut add = |class, kind, message| {
        changes.add(class, kind, reason, message).at(reason);
    };
    if old.ident != new.ident {
        add(
            Class::Code,
            "ident-changed",
            format!("`{reason}` is `{}` in code, and was `{}`", new.ident, old.ident),
        );
    }
    match (&old.deprecated, &new.deprecated) {
        (None, Some(notice)) => add(
            Class::Compatible,
            "reason-deprecated",
            format!("`{reason}` is deprecated. {notice}"),
        ),
        (Some(_), None) => {
            add(
                Class::Compatible,
                "reason-restored",
                format!("`{reason}` is no longer deprecated"),
            );
        }
        _ => {}
    }
    if let Some((was, is)) = variants.pairs.iter().find(|(was, is)| was.action != is.action) {
        add(
            Class::Compatible,
            "action-changed",
            format!("The action of `{reason}` changed from `{}` to `{}`", was.action, is.action),
        );
    }
    let of_variants = variants.pairs.iter().flat_map(|(was, is)| {
        [(Some(&was.trigger), Some(&is.trigger)), (was.gate.as_ref(), is.gate.as_ref())]
    });
    let of_event = [(&old.condition, &new.condition), (&old.since, &new.since)]
        .map(|(was, is)| (was.as_ref(), is.as_ref()));
    if of_variants
        .chain(of_event)
        .any(|(was, is)| is_reworded(was.map(Text::as_str), is.map(Text::as_str)))
    {
        add(
            Class::Compatible,
            "prose-changed",
            format!("What the catalog says about `{reason}` changed"),
        );
    }
}
