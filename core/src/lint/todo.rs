//! Lists what `import` left for a person to write.

use crate::diagnostic::{Code, Diagnostics};
use crate::model::{Catalog, TODO};

pub fn check(catalog: &Catalog, diagnostics: &mut Diagnostics) {
    let checked = catalog.variants().filter(|(_, v)| !v.allowed.contains(&Code::TodoText));
    let triggers = checked.flat_map(|(event, v)| [&event.trigger, &v.trigger].map(|t| (event, t)));
    for (event, trigger) in triggers.filter(|(_, trigger)| trigger.starts_with(TODO)) {
        diagnostics
            .report(Code::TodoText, trigger, format!("`{}` has no trigger yet", event.reason))
            .help("say what makes it fire");
    }
    for never in catalog.never.iter().filter(|never| never.why.starts_with(TODO)) {
        diagnostics
            .report(Code::TodoText, &never.why, format!("`{}` is not explained yet", never.reason))
            .help("say why it never fires, or remove it");
    }
}
