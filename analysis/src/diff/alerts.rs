//! Changes to alerts, whose names routes, silences and links depend on.

use std::collections::BTreeSet;

use evcat_codegen::emit::alerts::timing;
use evcat_core::diagnostic::closest;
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
    for alert in &alerts.removed {
        let alike = alerts
            .added
            .iter()
            .find(|other| reasons(other) == reasons(alert))
            .map(|other| &*other.name);
        let likely =
            alike.or_else(|| closest(&alert.name, alerts.added.iter().map(|other| &*other.name)));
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
        changes.add(Class::Breaking, "alert-removed", &absence[0], message).at(&new.name);
    }
}

fn reasons(alert: &Alert) -> BTreeSet<&Text> {
    alert.reasons.iter().collect()
}

fn compare_alert(old: &Alert, new: &Alert, changes: &mut Changes<'_>) {
    let name = &new.name;
    let mut add = |class, kind, detail: &str, what: String| {
        let subject = if detail.is_empty() { name.to_string() } else { format!("{name}.{detail}") };
        changes.add(class, kind, &subject, format!("The alert `{name}` {what}")).at(name);
    };
    for reason in &reasons(old) - &reasons(new) {
        add(
            Class::Attention,
            "alert-reason-removed",
            reason,
            format!("no longer fires on `{reason}`"),
        );
    }
    for reason in &reasons(new) - &reasons(old) {
        add(Class::Compatible, "alert-reason-added", reason, format!("also fires on `{reason}`"));
    }
    if old.severity != new.severity {
        add(
            Class::Attention,
            "severity-changed",
            "",
            format!("changed its severity from `{}` to `{}`", old.severity, new.severity),
        );
    }
    if timing(old) != timing(new) {
        add(
            Class::Attention,
            "timing-changed",
            "",
            format!("fires on {}, and did on {}", timing(new), timing(old)),
        );
    }
    for label in old.labels.keys().filter(|label| old.labels.get(*label) != new.labels.get(*label))
    {
        add(
            Class::Attention,
            "label-changed",
            label,
            format!("changed or lost the label `{label}`"),
        );
    }
    if prose(old).into_iter().zip(prose(new)).any(|(was, is)| is_reworded(was, is)) {
        add(Class::Compatible, "alert-prose-changed", "", "has new text".to_owned());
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
