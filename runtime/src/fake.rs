//! A recorder for unit tests.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::journal::{Journal, RecordedEvent};
use crate::recorder::Sink;
use crate::{Catalog, Config, Metrics, Recorder, lock};

/// Keeps events in memory. It needs no cluster and no Tokio runtime.
///
/// It dereferences to the [`Recorder`] that the code under test takes. An event on a kind that the
/// catalog does not allow panics where it is emitted, and again when the events are read.
pub struct FakeRecorder<C> {
    recorder: Recorder<C>,
    journal: Arc<Journal>,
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
