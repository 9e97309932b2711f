//! What generated code tells the runtime.

use std::fmt;

/// The events of one catalog. evcat generates this for the catalog's `Reason`.
pub trait Catalog: 'static {
    /// An event with the values of its message, which `Display` renders.
    type Event<'a>: fmt::Display;

    /// One entry for each message of the catalog.
    const EVENTS: &'static [EventSpec];

    /// The entry of `event`.
    fn spec(event: &Self::Event<'_>) -> &'static EventSpec;
}

/// What a catalog says about one message.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct EventSpec {
    /// Why the event is emitted.
    pub reason: &'static str,
    /// Whether it needs a person.
    pub event_type: EventType,
    /// The reporting controller: the first, if the catalog lists several.
    pub controller: &'static str,
    /// What the controller was doing.
    pub action: &'static str,
    /// The kinds of object that it may be about.
    pub kinds: &'static [&'static str],
}

impl EventSpec {
    /// Makes an entry. Generated code calls this.
    pub const fn new(
        controller: &'static str,
        event_type: EventType,
        reason: &'static str,
        action: &'static str,
        kinds: &'static [&'static str],
    ) -> Self {
        Self { reason, event_type, controller, action, kinds }
    }
}

/// Whether an event needs a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EventType {
    /// A transition finished well.
    Normal,
    /// A failure, a rejected input or a surprise.
    Warning,
}

impl EventType {
    /// The type as the API server spells it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Normal => "Normal",
            Self::Warning => "Warning",
        }
    }
}
