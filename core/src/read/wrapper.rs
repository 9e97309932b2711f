//! An entry of `scan.wrappers` as it is written.

#[cfg(feature = "schemas")]
use schemars::JsonSchema;

use super::decode::{Located, keys};
use super::values::{List, Map};
use crate::model::{Case, EventType, Returns};
use crate::source::Text;

/// A file with nothing else, as the scan has one for each library that it knows.
#[derive(Default)]
pub struct Library {
    pub wrappers: Option<List<Located<Wrapper>>>,
}
keys!(Library, "a library" { wrappers });

/// A function, a struct or a package of another module.
#[derive(Default)]
#[cfg_attr(feature = "schemas", derive(JsonSchema), schemars(deny_unknown_fields))]
pub struct Wrapper {
    /// A function or method. A package or type before it, as in notify.Send, narrows the match.
    pub function: Option<List<Text>>,
    /// The role of each argument, such as object, type, reason, action, message, format (a printf
    /// format whose values follow), _ for any other, or ... for any number more.
    pub arguments: Option<List<Text>>,
    /// The type of its events, when no argument gives it.
    #[cfg_attr(feature = "schemas", schemars(rename = "type"))]
    pub event_type: Option<EventType>,
    /// The reason, when no argument gives it.
    pub reason: Option<Text>,
    /// A trait's method, such as ReconcilerError::category, that gives each error's reason.
    pub reason_from: Option<Text>,
    /// The action, when no argument gives it.
    pub action: Option<Text>,
    /// The controller, when neither an argument nor the recorder gives it.
    pub controller: Option<Text>,
    /// The type of a status condition, when no argument gives it.
    pub condition: Option<Text>,
    /// The status of that condition, when no argument gives it.
    pub status: Option<Text>,
    /// What it does instead of emitting an event.
    pub returns: Option<Returns>,
    /// The type of what it returns, so that the methods of that are known too.
    pub result: Option<Text>,
    /// The struct that its event argument is, or that it returns.
    pub event: Option<Text>,
    /// How it changes the reason, or the value that it returns.
    pub case: Option<Case>,
    /// A constant that must be among the arguments for this entry to apply.
    pub with: Option<Text>,
    /// What a choice is between, or the one template over the receiver's fields.
    pub values: Option<List<Text>>,
    /// Whether its recorder becomes that of the functions of its package.
    pub global: Option<bool>,
    /// A struct that holds an event, a condition, a recorder's name or an object's kind.
    #[cfg_attr(feature = "schemas", schemars(rename = "struct"))]
    pub structure: Option<List<Text>>,
    /// For each role, its field, such as Source.Component. Of several, the first that is set counts.
    pub fields: Option<Map<List<Text>>>,
    /// A package or module that has constants.
    pub package: Option<List<Text>>,
    /// The text of each constant.
    pub constants: Option<Map<Text>>,
    /// Types that the package's recorder stores as Normal or Warning.
    pub stored_types: Option<Map<EventType>>,
}
keys!(Wrapper, "a wrapper" {
    function, arguments, event_type = "type", reason, reason_from, action, controller, condition, status,
    returns, result, event, case, with, values, global, structure = "struct", fields, package, constants,
    stored_types
});
