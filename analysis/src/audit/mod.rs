//! Holds the events that a cluster really has against the catalogs.

mod stream;

use std::collections::{BTreeMap, HashMap, HashSet};

use evcat_core::diagnostic::{Code, Diagnostic, Diagnostics, Place, closest};
use evcat_core::model::{Catalog, Event, Variant, distinct};
use evcat_core::observed::Observed;
use evcat_core::text::{listed, one_line};

pub use stream::read_events;

/// Bounds the memory that endless distinct reasons or kinds could take.
const MAX_FINDINGS: usize = 1000;
const MAX_SHOWN_CHARS: usize = 200;

type Messages<'a> = Vec<(&'a Event, &'a Variant)>;

pub struct Audit<'a> {
    catalogs: &'a [Catalog],
    input_name: &'a str,
    /// By controller, then by reason.
    known: HashMap<&'a str, HashMap<&'a str, Messages<'a>>>,
    seen: HashSet<&'a str>,
    /// How many events show each finding. Only the first gets a diagnostic.
    pub repeats: BTreeMap<(Code, String), usize>,
    pub audited: usize,
    /// Other controllers' events.
    pub ignored: usize,
}

impl<'a> Audit<'a> {
    pub fn new(catalogs: &'a [Catalog], input_name: &'a str) -> Self {
        let mut known: HashMap<_, HashMap<_, Messages<'_>>> = HashMap::new();
        for catalog in catalogs {
            known.entry(catalog.controller.as_str()).or_default();
            for (event, variant) in catalog.variants() {
                let reasons = known.entry(variant.controller.as_str()).or_default();
                reasons.entry(event.reason.as_str()).or_default().push((event, variant));
            }
        }
        Self {
            catalogs,
            input_name,
            known,
            seen: HashSet::new(),
            repeats: BTreeMap::new(),
            audited: 0,
            ignored: 0,
        }
    }

    /// Reports what is wrong with one event, unless an earlier one showed the same.
    pub fn observe(&mut self, observed: &Observed, diagnostics: &mut Diagnostics) {
        let Some(reasons) = self.known.get(observed.controller()) else {
            self.ignored += 1;
            return;
        };
        self.audited += 1;
        let mut findings = Findings { repeats: &mut self.repeats, diagnostics, observed };
        let reason = observed.reason.as_deref().unwrap_or_default();
        if let Some(messages) = reasons.get(reason) {
            self.seen.insert(&messages[0].0.reason);
            return findings.compare(messages);
        }
        let problem =
            format!("{} emits `{}`, which its catalog lacks", observed.controller(), shown(reason));
        if let Some(found) =
            findings.report(Code::UncataloguedReason, Place::File(self.input_name.into()), problem)
        {
            let mut never = self.catalogs.iter().flat_map(|catalog| &catalog.never);
            if let Some(never) = never.find(|never| *never.reason == *reason) {
                found.related(&never.reason.span, "it is listed as never firing");
            }
            let mut in_order: Vec<_> = reasons.keys().copied().collect();
            in_order.sort_unstable();
            found.help(closest(reason, in_order).map_or_else(
                || "add it to the catalog, or stop emitting it".to_owned(),
                |likely| format!("add it to the catalog, or emit `{likely}`"),
            ));
        }
    }

    /// Notes the reasons that no event had.
    pub fn report_unseen(&self, diagnostics: &mut Diagnostics) {
        let events = self.catalogs.iter().flat_map(Catalog::events);
        for event @ Event { reason, .. } in
            events.filter(|e| !self.seen.contains(e.reason.as_str()))
        {
            diagnostics
                .report(Code::UnseenReason, reason, format!("no event has the reason `{reason}`"))
                .under(event.allowed_throughout(Code::UnseenReason));
        }
    }
}

struct Findings<'a> {
    repeats: &'a mut BTreeMap<(Code, String), usize>,
    diagnostics: &'a mut Diagnostics,
    observed: &'a Observed,
}

impl Findings<'_> {
    fn compare(&mut self, messages: &Messages<'_>) {
        let (event, observed) = (messages[0].0, self.observed);
        let reason = &event.reason;
        let mut report = |code, problem: String, help: String| {
            if let Some(found) = self.report(code, reason.into(), problem) {
                found.under(&event.allowed).help(help);
            }
        };
        if let Some(notice) = &event.deprecated {
            report(
                Code::DeprecatedReason,
                format!("the deprecated `{reason}` is still emitted"),
                notice.to_string(),
            );
        }

        let text = observed.message.as_deref().unwrap_or_default();
        let all = || messages.iter().map(|(_, variant)| *variant);
        let mut shapes: Vec<_> =
            all().filter(|v| v.message.is_none() || v.match_message(text).is_some()).collect();
        if shapes.is_empty() {
            shapes.extend(all());
            let templates: Vec<_> =
                all().map(|variant| format!("`{}`", variant.template)).collect();
            let help = format!(
                "the catalog has {}; mend one side, or add a variant",
                listed(&templates, "and")
            );
            report(Code::WrongMessage, format!("a message of `{reason}` fits no template"), help);
        }

        let types = distinct(shapes.iter().map(|variant| variant.event_type.as_str()));
        let kinds = distinct(shapes.iter().flat_map(|variant| &variant.kinds).map(|kind| &**kind));
        for (code, key, found, expected) in [
            (Code::WrongType, "type", observed.event_type.as_deref().unwrap_or_default(), types),
            (Code::WrongKind, "kind", observed.object_kind(), kinds),
        ] {
            if !expected.contains(&found) {
                let problem = format!("`{reason}` is emitted with the {key} `{}`", shown(found));
                report(
                    code,
                    problem,
                    format!("the catalog's `{key}` is {}; mend one side", listed(&expected, "or")),
                );
            }
        }
    }

    fn report(&mut self, code: Code, place: Place, problem: String) -> Option<&mut Diagnostic> {
        let mut key = (code, problem);
        if self.repeats.len() >= MAX_FINDINGS && !self.repeats.contains_key(&key) {
            key.1 = format!("there are more findings than the {MAX_FINDINGS} that are told apart");
        }
        let repeats = self.repeats.entry(key.clone()).or_default();
        *repeats += 1;
        let Observed { metadata, message, .. } = self.observed;
        (*repeats == 1).then(|| {
            let message = shown(message.as_deref().unwrap_or_default());
            let note =
                format!("first in the event {}/{}: {message}", metadata.namespace, metadata.name);
            self.diagnostics.report(code, place, key.1).note(note)
        })
    }
}

fn shown(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => one_line(&text[..end]) + "…",
        None => one_line(text),
    }
}
