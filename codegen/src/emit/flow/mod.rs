//! The flow diagram. One tree is derived from the events' steps, and drawn three ways.

pub mod mermaid;
pub mod svg;
pub mod tree;

use std::collections::HashMap;

use evcat_core::model::{Catalog, EventType, Step};
use evcat_core::source::Text;
use evcat_core::text::one_line;

use super::prose::plain;

/// What a branch without events ends in.
const NO_EVENT: &str = "no event";

/// An entry point or a step. All its text is plain and on one line.
struct Scope<'a> {
    name: String,
    when: Option<String>,
    branches: Vec<Branch<'a>>,
    steps: Vec<Scope<'a>>,
}

struct Branch<'a> {
    when: String,
    outcomes: Vec<Outcome<'a>>,
}

#[derive(PartialEq)]
struct Outcome<'a> {
    event_type: EventType,
    reason: &'a str,
    gate: Option<String>,
}

/// The branches under each step; `None` stands for the first entry.
type BranchesByStep<'a> = HashMap<Option<&'a str>, Vec<Branch<'a>>>;

fn scopes(catalog: &Catalog) -> Vec<Scope<'_>> {
    let mut branches = branches_by_step(catalog);
    let entries = catalog.flows.iter().map(|flow| Scope {
        name: one_line(&flow.entry),
        when: None,
        branches: branches.remove(&None).unwrap_or_default(),
        steps: flow.steps.iter().map(|step| scope(step, &mut branches)).collect(),
    });
    entries.collect()
}

fn scope<'a>(step: &'a Step, branches: &mut BranchesByStep<'a>) -> Scope<'a> {
    let emitting = branches.remove(&Some(step.name.as_str())).unwrap_or_default();
    let silent = step.silent.iter().map(|when| Branch { when: plain(when), outcomes: Vec::new() });
    Scope {
        name: one_line(&step.name),
        when: step.when.as_deref().map(plain),
        branches: emitting.into_iter().chain(silent).collect(),
        steps: step.steps.iter().map(|step| scope(step, branches)).collect(),
    }
}

fn branches_by_step(catalog: &Catalog) -> BranchesByStep<'_> {
    let mut by_step = BranchesByStep::new();
    let mut indices = HashMap::new();
    for (event, variant) in catalog.variants() {
        let under_entry = variant.steps.is_empty().then_some(None);
        for step in variant.steps.iter().map(Text::as_str).map(Some).chain(under_entry) {
            let branches = by_step.entry(step).or_default();
            let index = *indices.entry((step, variant.when.as_str())).or_insert(branches.len());
            if index == branches.len() {
                branches.push(Branch { when: plain(&variant.when), outcomes: Vec::new() });
            }
            let gate = variant.gate.as_deref().map(plain);
            let outcome = Outcome { event_type: variant.event_type, reason: &event.reason, gate };
            // An event's variants come one after another, and may look the same here.
            let outcomes = &mut branches[index].outcomes;
            if !outcomes.iter().rev().take(event.variants.len()).any(|other| *other == outcome) {
                outcomes.push(outcome);
            }
        }
    }
    by_step
}
