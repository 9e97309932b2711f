use super::repeats::repeats;
use crate::diagnostic::{Code, Diagnostics};
use crate::ident;
use crate::model::{Catalog, Event, MAX_REASON_BYTES};
use crate::text::is_printable;

pub fn check(catalog: &Catalog, diagnostics: &mut Diagnostics) {
    for event in catalog.events() {
        check_spelling(event, diagnostics);
    }

    let emitted = || catalog.events().map(|event| &event.reason);
    let listed = emitted().chain(catalog.never.iter().map(|never| &never.reason));
    for (first, again) in repeats(listed.map(|reason| (reason.as_str(), reason))) {
        let is_never =
            catalog.never.iter().any(|never| std::ptr::eq(&raw const never.reason, again));
        let hint = if is_never {
            "it either fires or does not"
        } else {
            "several messages go under `variants`"
        };
        diagnostics
            .report(Code::DuplicateReason, again, format!("the reason `{again}` is listed twice"))
            .related(&first.span, "first listed here")
            .help(format!("keep one: {hint}"));
    }

    // Of two that are alike, the one that allows it is the one to blame.
    let by_reason = catalog.events_by_reason();
    let mut events: Vec<_> = catalog.events().collect();
    events.sort_by_key(|event| event.variants.iter().any(|v| v.allows(Code::SimilarReasons)));
    let folded = events.iter().map(|event| (event.reason.to_lowercase(), &event.reason));
    for (first, again) in repeats(folded).into_iter().filter(|(first, again)| first != again) {
        diagnostics
            .report(
                Code::SimilarReasons,
                again,
                format!("`{again}` and `{first}` differ only in case"),
            )
            .under(&by_reason[again.as_str()].allowed)
            .related(&first.span, "the other one")
            .help("a filter on one misses the other; keep one spelling");
    }
}

fn check_spelling(event: &Event, diagnostics: &mut Diagnostics) {
    let reason = &event.reason;

    if reason.is_empty() || !reason.chars().all(is_printable) {
        diagnostics
            .report(Code::InvalidName, reason, "a reason is one line of visible text")
            .help("write it in PascalCase, such as `RolloutFailed`");
        return;
    }
    if !ident::is_pascal_case(reason) {
        let likely = Some(ident::pascal_case(reason)).filter(|name| ident::is_pascal_case(name));
        let rename = likely.map_or("rename it".to_owned(), |name| format!("write `{name}`"));
        diagnostics
            .report(Code::ReasonCase, reason, format!("the reason `{reason}` is not PascalCase"))
            .under(&event.allowed)
            .help(format!("{rename}; if users already depend on it, add `allow: [reason-case]`"));
    }
    if reason.len() > MAX_REASON_BYTES {
        diagnostics
            .report(Code::ReasonLength, reason, format!("this reason has {} bytes", reason.len()))
            .under(&event.allowed)
            .help(format!("the API server takes {MAX_REASON_BYTES}; move detail to the message"));
    }
    if sounds_like_polling(reason) {
        diagnostics
            .report(Code::PollingReason, reason, format!("`{reason}` sounds like polling"))
            .under(&event.allowed)
            .note("an event that fires on every requeue buries the ones that matter")
            .help("report waiting in a condition; if it fires once, add `allow: [polling-reason]`");
    }
}

fn sounds_like_polling(reason: &str) -> bool {
    let starts_with_word = |word: &&str| {
        reason.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    reason.ends_with("InProgress")
        || reason.ends_with("Waiting")
        || ["Waiting", "Awaiting", "Polling", "Still"].iter().any(starts_with_word)
}
