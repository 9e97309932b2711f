//! A recorder for unit tests.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use k8s_openapi::api::core::v1::ObjectReference;

use crate::recorder::Sink;
use crate::{Catalog, Config, EventSpec, EventType, Metrics, Recorder, lock};

/// Keeps events in memory. It needs no cluster and no Tokio runtime.
///
/// It dereferences to the [`Recorder`] that the code under test takes. An event on a kind that the
/// catalog does not allow panics where it is emitted, and again when the events are read.
pub struct FakeRecorder<C> {
    recorder: Recorder<C>,
    journal: Arc<Journal>,
}

/// One call of `emit`. Repeats are not coalesced.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordedEvent {
    /// Why it was emitted.
    pub reason: &'static str,
    /// Whether it needs a person.
    pub event_type: EventType,
    /// As it would be stored: cut if it is too long.
    pub message: String,
    /// What it is about.
    pub object: ObjectReference,
}

/// For example `Normal WidgetReady: Widget web is ready`.
impl fmt::Display for RecordedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", self.event_type.as_str(), self.reason, self.message)
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    events: Mutex<Vec<RecordedEvent>>,
    /// Kept for a panic that a spawned task swallowed.
    violation: Mutex<Option<String>>,
    produced: Arc<Mutex<BTreeSet<&'static str>>>,
}

impl Journal {
    #[track_caller]
    pub fn record(&self, spec: &EventSpec, object: ObjectReference, message: String) {
        let EventSpec { reason, event_type, kinds, .. } = *spec;
        let kind = object.kind.as_deref().unwrap_or_default();
        if !kinds.contains(&kind) {
            let violation =
                format!("{reason} was emitted on a {kind}, but the catalog allows only {kinds:?}");
            *lock(&self.violation) = Some(violation.clone());
            panic!("{violation}");
        }
        lock(&self.produced).insert(reason);
        lock(&self.events).push(RecordedEvent { reason, event_type, message, object });
    }
}

impl<C: Catalog> FakeRecorder<C> {
    /// A recorder that has seen nothing.
    pub fn new() -> Self {
        Self::with_journal(Journal::default())
    }

    /// A recorder with events of its own, whose reasons also count toward this one's coverage.
    ///
    /// Keep one in a `static`, and give each test a fork.
    pub fn fork(&self) -> Self {
        Self::with_journal(Journal {
            produced: Arc::clone(&self.journal.produced),
            ..Journal::default()
        })
    }

    fn with_journal(journal: Journal) -> Self {
        let journal = Arc::new(journal);
        let metrics = Metrics::new(C::EVENTS, &Config::default());
        Self { recorder: Recorder::from_parts(Sink::Fake(Arc::clone(&journal)), metrics), journal }
    }

    /// The recorder to hand to the code under test.
    pub fn recorder(&self) -> Recorder<C> {
        self.recorder.clone()
    }

    /// Removes and returns the events so far, oldest first.
    ///
    /// # Panics
    ///
    /// If any event was emitted on a kind that the catalog does not allow.
    #[track_caller]
    pub fn take(&self) -> Vec<RecordedEvent> {
        let violation = lock(&self.journal.violation).clone();
        if let Some(violation) = violation {
            panic!("{violation}");
        }
        std::mem::take(&mut lock(&self.journal.events))
    }

    /// The catalog's reasons that neither this recorder nor a fork of it has seen.
    pub fn never_produced(&self) -> Vec<&'static str> {
        let mut skipped = lock(&self.journal.produced).clone();
        C::EVENTS.iter().map(|spec| spec.reason).filter(|reason| skipped.insert(reason)).collect()
    }
}

impl<C: Catalog> Default for FakeRecorder<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Deref for FakeRecorder<C> {
    type Target = Recorder<C>;

    fn deref(&self) -> &Recorder<C> {
        &self.recorder
    }
}

impl<C> fmt::Debug for FakeRecorder<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FakeRecorder")
            .field("events", &*lock(&self.journal.events))
            .finish_non_exhaustive()
    }
}
