//! Changes to alerts, whose names routes, silences and links depend on.

use std::collections::{BTreeMap, BTreeSet};

use evcat_codegen::emit::alerts::timing;
use evcat_core::diagnostic::Lookalikes;
use evcat_core::model::{Alert, Catalog};
use evcat_core::project::Class;
use evcat_core::source::Text;

use super::change::{Changes, is_reworded};
use super::pairing::Pairing;

pub fn compare(old: &Catalog, new: &Catalog, changes: &mut Changes<'_>) {
    let mut alerts = Pairing::of(&old.alerts, &new.alerts).by(|alert| &*alert.name);
    alerts.added.sort_by_key(|alert| &alert.name);
    for alert in &alerts.added {
        let message = format!("The alert `{}` is new", alert.name);
        changes.add(Class::Compatible, "alert-added", &alert.name, message).at(&alert.name);
    }
    let by_reasons: BTreeMap<_, _> =
        alerts.added.iter().rev().map(|new| (reasons(new), &*new.name)).collect();
    let names = Lookalikes::new(alerts.added.iter().map(|new| &*new.name));
    for alert in &alerts.removed {
        let likely =
            by_reasons.get(&reasons(alert)).copied().or_else(|| names.closest(&alert.name));
        let guess =
            likely.map(|name| format!("; it was likely renamed to `{name}`")).unwrap_or_default();
        let message = format!("The alert `{}` was removed{guess}", alert.name);
        changes.add(Class::Breaking, "alert-removed", &alert.name, message);
    }
    for (old, new) in alerts.pairs {
        compare_alert(old, new, changes);
    }
}

/// The alert that evcat adds is named after the catalog.
pub fn compare_generated(old: &Catalog, new: &Catalog, changes: &mut Changes<'_>) {
    let absence = [old, new].map(|catalog| evcat_core::ident::absence_alert(&catalog.name));
    if !old.alerts.is_empty() && !new.alerts.is_empty() && absence[0] != absence[1] {
        let message =
            format!("The alert `{}` is now `{}`, after the catalog's name", absence[0], absence[1]);
        changes
            .add(Class::Breaking, "alert-removed", &absence[0], message)
            .at(&new.name)
            .between(&absence[0], &absence[1]);
    }
}

fn reasons(alert: &Alert) -> BTreeSet<&Text> {
    alert.reasons.iter().collect()
}

fn compare_alert(old: &Alert, new: &Alert, changes: &mut Changes<'_>) {
    let name = &new.name;
    let mut add = |class, kind, detail: &str, what: String, values| {
        let subject = if detail.is_empty() { name.to_string() } else { format!("{name}.{detail}") };
        changes.add(class, kind, &subject, format!("The alert `{name}` {what}")).at(name).values =
            values;
    };
    for reason in &reasons(old) - &reasons(new) {
        add(
            Class::Attention,
            "alert-reason-removed",
            reason,
            format!("no longer fires on `{reason}`"),
            None,
        );
    }
    for reason in &reasons(new) - &reasons(old) {
        add(
            Class::Compatible,
            "alert-reason-added",
            reason,
            format!("also fires on `{reason}`"),
            None,
        );
    }
    if old.severity != new.severity {
        add(
            Class::Attention,
            "severity-changed",
            "",
            format!("changed its severity from `{}` to `{}`", old.severity, new.severity),
            Some([old, new].map(|alert| alert.severity.to_string())),
        );
    }
    if timing(old) != timing(new) {
        add(
            Class::Attention,
            "timing-changed",
            "",
            format!("fires on {}, and did on {}", timing(new), timing(old)),
            Some([old, new].map(timing)),
        );
    }
    for label in old.labels.keys().chain(new.labels.keys()).collect::<BTreeSet<_>>() {
        let values = [old, new].map(|alert| alert.labels.get(label));
        // Routes and silences match on labels, so a new one can send the alert elsewhere.
        let (kind, what) = match values {
            [was, is] if was == is => continue,
            [None, _] => ("label-added", "gained"),
            _ => ("label-changed", "changed or lost"),
        };
        let values = values.map(|value| value.map(Text::to_string).unwrap_or_default());
        add(Class::Attention, kind, label, format!("{what} the label `{label}`"), Some(values));
    }
    if prose(old).into_iter().zip(prose(new)).any(|(was, is)| is_reworded(was, is)) {
        add(Class::Compatible, "alert-prose-changed", "", "has new text".to_owned(), None);
    }
}

fn prose(Alert { summary, description, runbook, .. }: &Alert) -> [Option<&str>; 5] {
    [
        Some(summary),
        description.as_deref(),
        runbook.impact.as_deref(),
        runbook.diagnosis.as_deref(),
        runbook.mitigation.as_deref(),
    ]
}
