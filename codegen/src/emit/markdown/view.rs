//! What the templates see. Users' templates depend on these names, so they are public.
//!
//! Text is as the catalog has it; the templates' filters escape it.

use std::collections::{BTreeMap, HashMap};

use evcat_core::model::{
    self, Catalog, Diagram, EventType, Link, NeverFires, Runbook, SilentKind, Source, distinct,
};
use evcat_core::project::Options;
use evcat_core::source::Text;
use evcat_core::{ident, text};
use serde::Serialize;

use crate::emit::{address, alerts, flow, kubectl};

#[derive(Serialize)]
pub struct Page<'a> {
    name: &'a str,
    title: &'a str,
    is_region: bool,
    description: Option<&'a str>,
    controllers: Vec<&'a str>,
    kinds: Vec<&'a str>,
    reason_count: usize,
    links: &'a [Link],
    standard_conventions: bool,
    conventions: &'a [Text],
    silent: &'a [SilentKind],
    groups: Vec<Group<'a>>,
    never: &'a [NeverFires],
    deprecations: Vec<Deprecated<'a>>,
    queries: Vec<Query>,
    alerts: Vec<Alert<'a>>,
    metrics: Vec<&'a str>,
    absence_alert: String,
    rules: String,
    flow: Option<Flow>,
}

/// The name of a reason or an alert, and its anchor on the page.
#[derive(Clone, Serialize)]
struct Reference<'a> {
    name: &'a str,
    anchor: String,
}

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    description: Option<&'a str>,
    is_shared: bool,
    rows: Vec<Row<'a>>,
    details: Vec<Details<'a>>,
    sources: Vec<Sources<'a>>,
    notes: &'a [Text],
}

/// Variants share a row when they have the same type and trigger.
#[derive(Serialize)]
struct Row<'a> {
    reason: &'a str,
    /// Only on a reason's first row.
    anchor: Option<String>,
    is_deprecated: bool,
    #[serde(rename = "type")]
    event_type: EventType,
    trigger: &'a str,
    examples: Vec<&'a str>,
}

/// What there is to say about a reason beyond its row.
#[derive(Serialize)]
struct Details<'a> {
    reason: &'a str,
    /// Empty when they are the same throughout the page, as are `controllers`.
    kinds: Vec<&'a str>,
    controllers: Vec<&'a str>,
    gates: Vec<&'a str>,
    condition: Option<&'a str>,
    since: Option<&'a str>,
    alerts: Vec<Reference<'a>>,
}

#[derive(Serialize)]
struct Sources<'a> {
    /// Empty when the whole group agrees.
    reasons: Vec<&'a str>,
    places: Vec<&'a Source>,
}

#[derive(Serialize)]
struct Deprecated<'a> {
    reason: Reference<'a>,
    since: Option<&'a str>,
    replaced_by: Option<Reference<'a>>,
    note: Option<&'a str>,
}

#[derive(Serialize)]
struct Query {
    title: String,
    commands: Vec<String>,
}

#[derive(Serialize)]
struct Alert<'a> {
    name: &'a str,
    anchor: String,
    severity: &'a str,
    reasons: Vec<Reference<'a>>,
    timing: String,
    summary: &'a str,
    description: Option<&'a str>,
    runbook: &'a Runbook,
}

#[derive(Serialize)]
struct Flow {
    language: &'static str,
    text: String,
}

/// What a group needs to know of the rest of the page.
struct Surroundings<'a> {
    anchors: Anchors<'a>,
    alerts: HashMap<&'a str, Vec<Reference<'a>>>,
    has_many_kinds: bool,
    has_many_controllers: bool,
}

impl<'a> Page<'a> {
    pub fn new(catalog: &'a Catalog, options: &'a Options) -> Self {
        let controllers = catalog.reporting_controllers();
        let used_kinds = catalog.variants().flat_map(|(_, variant)| &variant.kinds);
        let kinds = distinct(catalog.kinds.iter().chain(used_kinds).map(Text::as_str));
        let anchors = Anchors::new(catalog, options);
        let mut surroundings = Surroundings {
            anchors,
            alerts: HashMap::new(),
            has_many_kinds: kinds.len() > 1,
            has_many_controllers: distinct(catalog.variants().map(|(_, v)| &v.controllers)).len()
                > 1,
        };
        for alert in &catalog.alerts {
            for reason in &alert.reasons {
                let anchor = surroundings.anchors.of_alert(&alert.name);
                let alerts = surroundings.alerts.entry(reason).or_default();
                alerts.push(Reference { name: &alert.name, anchor });
            }
        }
        let metrics = &options.metrics;
        Self {
            name: &catalog.name,
            title: &catalog.title,
            is_region: options.region.is_some(),
            description: catalog.description.as_deref(),
            reason_count: catalog.events().count(),
            links: &catalog.links,
            standard_conventions: catalog.standard_conventions,
            conventions: &catalog.conventions,
            silent: &catalog.silent,
            groups: catalog.groups.iter().map(|group| Group::new(group, &surroundings)).collect(),
            never: &catalog.never,
            deprecations: catalog
                .events()
                .filter_map(|event| Deprecated::new(event, anchors))
                .collect(),
            queries: queries(catalog, &controllers),
            alerts: catalog.alerts.iter().map(|alert| Alert::new(alert, anchors)).collect(),
            metrics: metrics.last_seen.iter().chain([&metrics.count]).map(String::as_str).collect(),
            absence_alert: ident::absence_alert(&catalog.name),
            rules: alerts::rules::groups(catalog, options).to_document(),
            flow: match options.diagram {
                Diagram::Text => Some(Flow { language: "text", text: flow::tree::body(catalog) }),
                Diagram::Mermaid => {
                    Some(Flow { language: "mermaid", text: flow::mermaid::body(catalog) })
                }
                Diagram::None => None,
            },
            controllers,
            kinds,
        }
    }
}

/// Catalogs that share a page, each in a region of its name, put that name before their anchors.
#[derive(Clone, Copy)]
struct Anchors<'a>(Option<&'a str>);

impl<'a> Anchors<'a> {
    fn new(catalog: &'a Catalog, options: &Options) -> Self {
        Self(
            options
                .region
                .as_ref()
                .filter(|region| region.contains("{name}"))
                .map(|_| &*catalog.name),
        )
    }

    fn of_reason(self, name: &'a str) -> Reference<'a> {
        Reference { name, anchor: self.prefixed(address::reason_anchor(name)) }
    }

    fn of_alert(self, name: &str) -> String {
        self.prefixed(address::alert_anchor(name))
    }

    fn prefixed(self, anchor: String) -> String {
        match self.0 {
            Some(catalog) => format!("{}-{anchor}", address::slug(catalog)),
            None => anchor,
        }
    }
}

impl<'a> Group<'a> {
    fn new(group: &'a model::Group, surroundings: &Surroundings<'a>) -> Self {
        Self {
            name: &group.name,
            description: group.description.as_deref(),
            is_shared: group.shared.is_some(),
            rows: group.events.iter().flat_map(|event| rows(event, surroundings.anchors)).collect(),
            details: group.events.iter().filter_map(|e| Details::new(e, surroundings)).collect(),
            sources: sources(group),
            notes: &group.notes,
        }
    }
}

fn rows<'a>(event: &'a model::Event, anchors: Anchors<'a>) -> impl Iterator<Item = Row<'a>> {
    let shapes = distinct(event.variants.iter().map(|v| (v.event_type, &v.trigger)));
    shapes.into_iter().enumerate().map(move |(index, (event_type, trigger))| {
        let variants = event.variants.iter();
        let variants = variants.filter(|v| v.event_type == event_type && v.trigger == *trigger);
        Row {
            reason: &event.reason,
            anchor: (index == 0).then(|| anchors.of_reason(&event.reason).anchor),
            is_deprecated: event.deprecated.is_some(),
            event_type,
            trigger,
            examples: distinct(variants.map(|variant| variant.example.as_str())),
        }
    })
}

impl<'a> Details<'a> {
    fn new(event: &'a model::Event, surroundings: &Surroundings<'a>) -> Option<Self> {
        let variants = || event.variants.iter();
        let kinds = variants().flat_map(|v| &v.kinds).filter(|_| surroundings.has_many_kinds);
        let controllers = variants().filter(|_| surroundings.has_many_controllers);
        let details = Self {
            reason: &event.reason,
            kinds: distinct(kinds.map(Text::as_str)),
            controllers: distinct(
                controllers.flat_map(|variant| &variant.controllers).map(Text::as_str),
            ),
            gates: distinct(variants().filter_map(|variant| variant.gate.as_deref())),
            condition: event.condition.as_deref(),
            since: event.since.as_deref(),
            alerts: surroundings.alerts.get(event.reason.as_str()).cloned().unwrap_or_default(),
        };
        let is_empty = details.kinds.is_empty()
            && details.controllers.is_empty()
            && details.gates.is_empty()
            && details.alerts.is_empty()
            && details.condition.or(details.since).is_none();
        (!is_empty).then_some(details)
    }
}

fn sources(group: &model::Group) -> Vec<Sources<'_>> {
    let mut found: Vec<Sources<'_>> = Vec::new();
    let mut indices = BTreeMap::new();
    for event in &group.events {
        let places = distinct(event.variants.iter().flat_map(|variant| &variant.sources));
        let index = *indices.entry(places.clone()).or_insert(found.len());
        if index == found.len() {
            found.push(Sources { reasons: Vec::new(), places });
        }
        found[index].reasons.push(&event.reason);
    }
    if let [only] = &mut found[..] {
        only.reasons.clear();
    }
    found.retain(|sources| !sources.places.is_empty());
    found
}

impl<'a> Deprecated<'a> {
    fn new(event: &'a model::Event, anchors: Anchors<'a>) -> Option<Self> {
        let notice = event.deprecated.as_ref()?;
        Some(Self {
            reason: anchors.of_reason(&event.reason),
            since: notice.since.as_deref(),
            replaced_by: notice.replaced_by.as_ref().map(|reason| anchors.of_reason(reason)),
            note: notice.note.as_deref(),
        })
    }
}

fn queries(catalog: &Catalog, controllers: &[&str]) -> Vec<Query> {
    let written = catalog.queries.iter().map(|query| Query {
        title: query.title.to_string(),
        commands: query.reasons.iter().map(|reason| kubectl::watch_reason(reason)).collect(),
    });
    let warnings = Query {
        title: format!("Watch every Warning from {}", text::listed(controllers, "or")),
        commands: controllers.iter().map(|name| kubectl::watch_warnings(name)).collect(),
    };
    written.chain([warnings]).collect()
}

impl<'a> Alert<'a> {
    fn new(alert: &'a model::Alert, anchors: Anchors<'a>) -> Self {
        Self {
            name: &alert.name,
            anchor: anchors.of_alert(&alert.name),
            severity: &alert.severity,
            reasons: alert.reasons.iter().map(|reason| anchors.of_reason(reason)).collect(),
            timing: alerts::timing(alert),
            summary: &alert.summary,
            description: alert.description.as_deref(),
            runbook: &alert.runbook,
        }
    }
}
