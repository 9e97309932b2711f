//! Who emits an event, about what, and doing what. Alerts select on the first two.

use evcat_core::diagnostic::{Code, Severity};
use evcat_core::model::{Catalog, Variant, distinct};
use evcat_core::source::Text;
use evcat_core::text::listed;
use evcat_scan::Site;

use super::comparison::Comparison;

/// A variant that describes a site's type and message.
type Entry<'a> = (&'a Catalog, &'a Variant);

/// Holds a site against all that describe it, in any catalog. The findings are `own`'s.
pub fn compare(comparison: &mut Comparison<'_>, site: &Site, own: Entry<'_>, all: &[&Variant]) {
    let controllers: Vec<_> = all.iter().flat_map(|variant| &variant.controllers).collect();
    let kinds: Vec<_> = all.iter().flat_map(|variant| &variant.kinds).collect();
    let (catalog, variant) = own;
    for (code, key, found, expected) in [
        (Code::WrongController, "controller", &site.controllers, controllers),
        (Code::WrongKind, "kind", &site.kinds, kinds),
    ] {
        let is_expected = |name: &&String| expected.iter().any(|each| each.as_str() == *name);
        let (right, wrong): (Vec<_>, Vec<_>) = found.iter().partition(is_expected);
        let Some(stated) = expected.first() else { continue };
        for name in wrong {
            let problem = format!(
                "`{}` has the {key} `{name}` here, but {} in the catalog",
                site.reason,
                quoted(&expected)
            );
            let found = comparison
                .report(code, &site.location.span, problem, (catalog, &site.reason, name))
                .under(&variant.allowed)
                .related(&stated.span, format!("the catalog's {key}"))
                .help(format!("change one of them; if it is both, make `{key}` a list"));
            // In shared code, not every value that gets there need get to this call.
            if !right.is_empty() {
                found.severity = Severity::Warning;
            }
        }
    }
    if let Some(action) = &site.action
        && all.iter().all(|each| each.action.as_str() != action)
    {
        report_action(comparison, site, own, action);
    }
}

fn report_action(comparison: &mut Comparison<'_>, site: &Site, own: Entry<'_>, action: &str) {
    let ((catalog, variant), reason) = (own, &site.reason);
    let problem = format!(
        "`{reason}` has the action `{action}` here, but `{}` in the catalog",
        variant.action
    );
    let found = comparison
        .report(Code::WrongAction, &site.location.span, problem, (catalog, reason, action))
        .under(&variant.allowed);
    if variant.states_action {
        found.related(&variant.action.span, "the catalog's action").help("change one of them");
    } else {
        found.help(format!("that is only the default; set `action: {action}`")).severity =
            Severity::Note;
    }
}

fn quoted(names: &[&Text]) -> String {
    let names = distinct(names.iter().map(|name| name.as_str()));
    listed(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(), "or")
}
