//! From a catalog as written to the model: `use`, inheritance and defaults.

mod alerts;
mod events;
mod shared;

use std::collections::HashMap;
use std::path::Path;

use crate::diagnostic::{Code, Diagnostics};
use crate::load::Loader;
use crate::model::{Catalog, Flow, Group, Link, NeverFires, Query, SilentKind, Step};
use crate::read::catalog as written;
use crate::read::decode::{Located, report_missing};
use crate::read::values::{List, entries, items};
use crate::source::Text;

pub struct Resolved {
    pub catalog: Catalog,
    /// A reported problem hid some events, so a reason that names nothing may be no mistake.
    pub lacks_events: bool,
}

pub fn catalog(file: Located<written::Catalog>, path: &Path, loader: &mut Loader) -> Resolved {
    let Located { value: mut file, span, is_damaged } = file;
    let start = Text::new("", span.first_line());
    let mut required = |key: &str, value: Option<&Text>, stand_in: &str| {
        if value.is_none() && !is_damaged {
            report_missing(key, "a catalog", &start.span, &mut loader.diagnostics);
        }
        value.cloned().unwrap_or_else(|| start.derive(stand_in))
    };
    let kinds = items(file.inherited.kind.as_ref()).to_vec();
    let controller = required("controller", file.inherited.controller.as_ref(), "controller");
    let first_kind = required("kind", kinds.first(), "Kind");
    file.inherited.controller = Some(controller.clone());
    file.inherited.kind = Some(List(vec![first_kind.clone()]));

    let mut never: Vec<_> = entries(file.never.as_ref())
        .iter()
        .map(|(reason, why)| NeverFires { reason: reason.clone(), why: why.clone(), group: None })
        .collect();
    let mut lacks_events = is_damaged && file.groups.is_none();
    let mut groups = Vec::new();
    let mut used = HashMap::new();
    for entry in file.groups.take().map(|groups| groups.0).unwrap_or_default() {
        let mut stack = shared::expand(entry, path, loader);
        lacks_events |= stack.is_incomplete || stack.events.iter().any(|e| e.reason().is_none());
        never.append(&mut stack.excepted);
        // A shared file that is used twice would otherwise clash with itself, event by event.
        if let Some(first) =
            stack.first_place().and_then(|place| used.insert(place, stack.span.clone()))
        {
            loader
                .diagnostics
                .report(
                    Code::DuplicateReason,
                    &stack.span,
                    "this takes shared events that the catalog already has",
                )
                .related(&first, "first taken here")
                .help("remove one `use`, or give each its part with `only`");
            continue;
        }
        groups.push(group(&stack, &file, &mut loader.diagnostics));
    }

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut catalog = Catalog {
        name: file.name.clone().unwrap_or_else(|| start.derive(&*stem)),
        title: file.title.clone().unwrap_or(first_kind),
        flows: flows(&file, &controller, &groups),
        controller,
        kinds,
        description: file.description.clone(),
        conventions: items(file.conventions.as_ref()).to_vec(),
        standard_conventions: file.standard_conventions.unwrap_or(true),
        links: pairs(file.links.as_ref(), |title, url| Link { title, url }),
        silent: pairs(file.silent.as_ref(), |kind, why| SilentKind { kind, why }),
        never,
        groups,
        queries: queries(items(file.queries.as_ref()), &mut loader.diagnostics),
        alerts: Vec::new(),
    };
    catalog.alerts =
        alerts::resolve(items(file.alerts.as_ref()), &catalog, &mut loader.diagnostics);
    Resolved { catalog, lacks_events }
}

fn pairs<T>(map: Option<&crate::read::values::Map<Text>>, make: fn(Text, Text) -> T) -> Vec<T> {
    entries(map).iter().map(|(key, value)| make(key.clone(), value.clone())).collect()
}

fn group(
    stack: &shared::Stack,
    catalog: &written::Catalog,
    diagnostics: &mut Diagnostics,
) -> Group {
    let strongest_first = || stack.groups.iter().rev();
    let name = strongest_first().find_map(|group| group.name.clone()).unwrap_or_else(|| {
        if !stack.is_incomplete {
            report_missing("name", "a group", &stack.span, diagnostics);
        }
        Text::new(format!("{:?}", stack.span), stack.span.clone())
    });
    let surroundings: Vec<_> = std::iter::once(&catalog.inherited)
        .chain(stack.groups.iter().map(|group| &group.inherited))
        .collect();
    let default_step = items(catalog.flow.as_ref()).is_empty().then_some(&name);
    let mut events = Vec::with_capacity(stack.events.len());
    for layered in &stack.events {
        events.extend(events::resolve(layered, &surroundings, default_step, diagnostics));
    }
    Group {
        description: strongest_first().find_map(|group| group.description.clone()),
        notes: items(strongest_first().find_map(|group| group.notes.as_ref())).to_vec(),
        shared: stack.shared_name(),
        name,
        events,
    }
}

fn flows(file: &written::Catalog, controller: &Text, groups: &[Group]) -> Vec<Flow> {
    let written = items(file.flow.as_ref());
    if written.is_empty() {
        let step = |group: &Group| Step {
            name: group.name.clone(),
            when: None,
            silent: Vec::new(),
            steps: Vec::new(),
        };
        return vec![Flow { entry: controller.clone(), steps: groups.iter().map(step).collect() }];
    }
    let flow = |flow: &written::Flow| Flow {
        entry: flow.entry.as_ref().unwrap_or(controller).clone(),
        steps: steps(items(flow.steps.as_ref())),
    };
    written.iter().map(flow).collect()
}

fn steps(written: &[written::Step]) -> Vec<Step> {
    let step = |step: &written::Step| {
        Some(Step {
            name: step.name.0.clone()?,
            when: step.when.clone(),
            silent: items(step.silent.as_ref()).to_vec(),
            steps: steps(items(step.steps.as_ref())),
        })
    };
    written.iter().filter_map(step).collect()
}

fn queries(written: &[written::Query], diagnostics: &mut Diagnostics) -> Vec<Query> {
    let query = |query: &written::Query| {
        let reasons = some_reasons(query.reason.0.as_ref()?, diagnostics)?;
        Some(Query { title: query.title.0.clone()?, reasons })
    };
    written.iter().filter_map(query).collect()
}

/// The reasons of a query or an alert, each once.
fn some_reasons(list: &Located<List<Text>>, diagnostics: &mut Diagnostics) -> Option<Vec<Text>> {
    if list.is_empty() && !list.is_damaged {
        diagnostics
            .report(Code::InvalidValue, &list.span, "the list of reasons is empty")
            .help("name at least one reason");
    }
    (!list.is_empty()).then(|| crate::model::distinct(list.iter()).into_iter().cloned().collect())
}

/// The lint that `name` names.
pub fn lint_named(name: &Text, diagnostics: &mut Diagnostics) -> Option<Code> {
    let lint = Code::lints().find(|code| code.name() == name.as_str());
    if Code::ALL.iter().any(|code| code.name() == name.as_str()) && lint.is_none() {
        diagnostics
            .report(Code::UnknownLint, name, format!("`{name}` is an error, not a lint"))
            .help("it cannot be allowed or levelled; mend what it reports");
    } else if lint.is_none() {
        let known = Code::lints().map(|code| -> &str { code.name() });
        diagnostics.report_unknown(Code::UnknownLint, name, format!("no lint `{name}`"), known);
    }
    lint
}
