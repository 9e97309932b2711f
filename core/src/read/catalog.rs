//! Catalogs and shared groups as they are written.

#[cfg(feature = "schemas")]
use schemars::JsonSchema;

use super::decode::keys;
use super::decode::{Located, Required};
use super::values::{List, Map, Names, Version};
use crate::model::{Duration, EventType, ParamType};
use crate::source::Text;

/// The events that one Kubernetes controller emits.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(title = "evcat catalog", deny_unknown_fields), schemars(extend("required" = ["version", "controller", "kind"])))]
pub struct Catalog {
    /// The version of this format.
    pub version: Required<Version>,
    /// Names the outputs, and is unique in the project. Default: the file's stem.
    pub name: Option<Text>,
    /// Names the controller on the page. Default: the first kind.
    pub title: Option<Text>,
    /// Markdown under the page's title.
    pub description: Option<Text>,
    /// Markdown bullets, added to the page's standard conventions.
    pub conventions: Option<List<Text>>,
    /// Whether the page states the standard conventions. Default: true.
    pub standard_conventions: Option<bool>,
    /// Related pages: each title and its address.
    pub links: Option<Map<Text>>,
    /// Kinds whose controller emits nothing, and why.
    pub silent: Option<Map<Text>>,
    /// Reasons that a reader may look for and that never fire, and why.
    pub never: Option<Map<Text>>,
    /// The events, in the order that every output keeps.
    pub groups: Option<List<Located<Group>>>,
    /// The reconcile functions, for the diagram. Default: one step per group.
    pub flow: Option<List<Flow>>,
    /// kubectl recipes for the page. The one for all Warnings is always added.
    pub queries: Option<List<Query>>,
    /// Prometheus alerts on the events.
    pub alerts: Option<List<Located<Alert>>>,
    #[cfg_attr(feature = "schemas", schemars(flatten))]
    pub inherited: Inherited,
}
keys!(Catalog, "a catalog" {
    version, name, title, description, conventions, standard_conventions, links, silent, never,
    groups, flow, queries, alerts; ..inherited
});

#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema))]
pub struct Inherited {
    /// The reporting controller, such as widget-controller or example.org/widget. A list means any
    /// of them, and the first is the default. Passes down.
    pub controller: Option<Names>,
    /// The kinds of object that the events are about. Of a catalog's list only the first passes
    /// down; a list lower down means any of them.
    pub kind: Option<List<Text>>,
    /// Where the code emits the events. Passes down.
    pub source: Option<List<Source>>,
    /// The steps of the flow that emit the events. Passes down.
    pub step: Option<List<Text>>,
    /// The label of the branch in the diagram. Default: the trigger. Passes down.
    pub when: Option<Text>,
    /// Why repeats stay quiet, such as "once per generation". Passes down.
    pub gate: Option<Text>,
    /// What the controller was doing; events.k8s.io needs it. Default: Reconcile. Passes down.
    pub action: Option<Text>,
    /// Types, examples and descriptions of placeholders. Merges down by name, then by key.
    pub params: Option<Map<Param>>,
    /// Lints that do not apply here. Adds up on the way down.
    pub allow: Option<List<Text>>,
}
keys!(Inherited, "inherited keys" { controller, kind, source, step, when, gate, action, params, allow });

/// One group of events that several catalogs use.
#[derive(Default)]
#[cfg_attr(
    feature = "schemas",
    derive(JsonSchema),
    schemars(title = "evcat shared group", deny_unknown_fields)
)]
pub struct SharedGroup {
    /// The version of this format.
    pub version: Required<Version>,
    #[cfg_attr(feature = "schemas", schemars(flatten))]
    pub group: Group,
}
keys!(SharedGroup, "a shared group" { version; ..group });

/// Events that belong together: one table on the page.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Group {
    /// The heading. Required unless the group comes from `use`.
    pub name: Option<Text>,
    /// Markdown above the table.
    pub description: Option<Text>,
    /// Markdown below the table.
    pub notes: Option<List<Text>>,
    /// The events. With `use`, they are appended to the shared ones.
    pub events: Option<List<Located<Event>>>,
    /// A shared group's file, relative to this one. Keys given here win over its own.
    #[cfg_attr(feature = "schemas", schemars(rename = "use"))]
    pub uses: Option<Text>,
    /// Shared reasons to leave out, and why. The page lists them as never firing.
    pub except: Option<Map<Text>>,
    /// The only shared reasons to take. The rest is left out silently.
    pub only: Option<List<Text>>,
    /// Keys to change on shared events, by reason.
    #[cfg_attr(feature = "schemas", schemars(rename = "override"))]
    pub overrides: Option<Map<Located<Override>>>,
    #[cfg_attr(feature = "schemas", schemars(flatten))]
    pub inherited: Inherited,
}
keys!(Group, "a group" {
    name, description, notes, events, uses = "use", except, only, overrides = "override"; ..inherited
});

/// One reason and its messages.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Event {
    /// The PascalCase string that users filter and alert on. It is public API.
    pub reason: Required<Text>,
    #[cfg_attr(feature = "schemas", schemars(flatten))]
    pub details: Override,
}
keys!(Event, "an event" { reason; ..details });

/// Any key of an event but its reason.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Override {
    /// The reason's name in generated code. Default: the reason.
    pub ident: Option<Text>,
    /// The status condition that goes with the event.
    pub condition: Option<Text>,
    /// The release that added the reason.
    pub since: Option<Text>,
    /// Marks the reason as going away. Generated code warns where it is used.
    pub deprecated: Option<Deprecation>,
    /// The shapes of a reason that has more than one, by name.
    pub variants: Option<Map<Variant>>,
    #[cfg_attr(feature = "schemas", schemars(flatten))]
    pub shape: Variant,
}
keys!(Override, "an override" { ident, condition, since, deprecated, variants; ..shape });

/// One shape of a reason. What it does not set comes from its event.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Variant {
    /// Normal: a transition finished well. Warning: something needs a person.
    #[cfg_attr(feature = "schemas", schemars(rename = "type"))]
    pub event_type: Option<EventType>,
    /// What makes the event fire. Text, with `code` and links as in Markdown.
    pub trigger: Option<Text>,
    /// The text, with placeholders such as {name}; {{ and }} are braces. Without it the text is
    /// free: one parameter named message.
    pub message: Option<Text>,
    /// A whole message for the page. Default: the message with its parameters' examples.
    pub example: Option<Text>,
    #[cfg_attr(feature = "schemas", schemars(flatten))]
    pub inherited: Inherited,
}
keys!(Variant, "a variant" { event_type = "type", trigger, message, example; ..inherited });

/// What a placeholder stands for.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Param {
    /// Its type in generated code. Default: string.
    #[cfg_attr(feature = "schemas", schemars(rename = "type"))]
    pub value_type: Option<ParamType>,
    /// A value for the example message. Without one, it shows as `<name>`.
    pub example: Option<Text>,
    /// What the value means.
    pub description: Option<Text>,
}
keys!(Param, "a parameter" { value_type = "type", example, description });

/// A place in the controller's code.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Source {
    /// The function that emits the event, or leads to it.
    pub function: Option<Text>,
    /// Its file, under one of the project's source roots.
    pub file: Option<Text>,
}
keys!(Source, "a source" { function, file });

/// The notice that a reason is going away.
#[derive(Clone, Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Deprecation {
    /// The release that deprecated it.
    pub since: Option<Text>,
    /// The reason to use instead.
    pub replaced_by: Option<Text>,
    /// Anything else that users need, such as when it goes.
    pub note: Option<Text>,
}
keys!(Deprecation, "a deprecation" { since, replaced_by, note });

/// One entry point and the steps that it runs.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Flow {
    /// The root of the diagram. Default: the controller's name.
    pub entry: Option<Text>,
    /// The steps, in the order that they run.
    pub steps: Option<List<Step>>,
}
keys!(Flow, "a flow" { entry, steps });

/// One step of a reconcile.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Step {
    /// Unique in the catalog, and printed as written.
    pub name: Required<Text>,
    /// When the step runs, if not always.
    pub when: Option<Text>,
    /// Branches that end with no event.
    pub silent: Option<List<Text>>,
    /// The steps inside this one.
    pub steps: Option<List<Step>>,
}
keys!(Step, "a step" { name, when, silent, steps });

/// A kubectl recipe.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Query {
    /// What the recipe is for.
    pub title: Required<Text>,
    /// The reasons to watch. Each gets its own command.
    pub reason: Required<Located<List<Text>>>,
}
keys!(Query, "a query" { title, reason });

/// A Prometheus alert on some of the events.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Alert {
    /// The alert's name. It is public API.
    pub name: Required<Text>,
    /// Any of these reasons fires it.
    pub reasons: Required<Located<List<Text>>>,
    /// The severity label, such as critical or warning. Alertmanager routes by it.
    pub severity: Required<Text>,
    /// How long an event keeps the alert active. Default: 5m.
    pub window: Option<Located<Duration>>,
    /// How long the alert is pending before it fires. Default: 0m.
    #[cfg_attr(feature = "schemas", schemars(rename = "for"))]
    pub pending_for: Option<Located<Duration>>,
    /// Above 1: the occurrences needed within the window, over all objects. Default: 1.
    #[cfg_attr(feature = "schemas", schemars(range(min = 1)))]
    pub at_least: Option<u32>,
    /// One line for the notification. Default: the trigger of the first reason.
    pub summary: Option<Text>,
    /// What the reader should know and do.
    pub description: Option<Text>,
    /// More labels on the alert.
    pub labels: Option<Map<Text>>,
    /// What the person on call needs.
    pub runbook: Option<Runbook>,
}
keys!(Alert, "an alert" {
    name, reasons, severity, window, pending_for = "for", at_least, summary, description, labels, runbook
});

/// The guide to one alert.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Runbook {
    /// Markdown: what is broken for whom.
    pub impact: Option<Text>,
    /// Markdown: how to find the cause.
    pub diagnosis: Option<Text>,
    /// Markdown: how to mend it.
    pub mitigation: Option<Text>,
}
keys!(Runbook, "a runbook" { impact, diagnosis, mitigation });
