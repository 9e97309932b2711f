//! `// evcat:emits A, B (Warning)`: what a site that cannot be followed emits.

use evcat_core::excuse::comments::{self, EMITS};
use evcat_core::model::EventType;
use evcat_core::source::Span;

use crate::report::Unresolved;

/// In place of the reasons, for a site that emits no event.
const NOTHING: &str = "nothing";

pub struct Declaration {
    pub mark: Span,
    pub events: Vec<(String, Option<EventType>)>,
}

/// The comment that settles a site. One that contradicts what the scan knows settles nothing.
pub fn declaration_for(site: &Unresolved) -> Option<Declaration> {
    comments::about(&site.location.span, EMITS).find_map(|comment| {
        let list = comment.rest.text().split(" --").next()?.trim_start_matches(':').trim();
        let entries = list.split_terminator(',').map(str::trim).filter(|_| list != NOTHING);
        let events = entries.map(|entry| event(entry, site)).collect::<Option<Vec<_>>>()?;
        (!list.is_empty()).then_some(Declaration { mark: comment.mark, events })
    })
}

fn event(entry: &str, site: &Unresolved) -> Option<(String, Option<EventType>)> {
    let with_type = [EventType::Normal, EventType::Warning].into_iter().find_map(|event_type| {
        Some((entry.strip_suffix(&format!("({event_type})"))?.trim_end(), Some(event_type)))
    });
    let (reason, stated) = with_type.unwrap_or((entry, None));
    let is_contradicted =
        stated.zip(site.event_type).is_some_and(|(stated, known)| stated != known);
    (!reason.is_empty() && site.may_be(reason) && !is_contradicted)
        .then(|| (reason.to_owned(), stated.or(site.event_type)))
}
