//! One Event object, as far as this process knows it.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::schedule::Slot;
use crate::object::Object;
use crate::{Error, EventSpec};

pub type Receipt = oneshot::Receiver<Result<(), Error>>;

/// One reason on one object.
#[derive(PartialEq, Eq, Hash)]
pub struct Topic {
    pub object: Object,
    pub spec: &'static EventSpec,
}

/// What makes two occurrences the same event.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub topic: Arc<Topic>,
    /// `None` for the event that counts all the messages past the topic's allowance.
    pub message: Option<Arc<str>>,
}

/// What one request must make true. Counts are totals, so sending it twice does no harm.
#[derive(Clone)]
pub struct Write {
    pub key: Key,
    /// Ends the event's name. It is fixed before the first attempt, so a retry cannot duplicate.
    pub unique: u64,
    pub message: Arc<str>,
    pub first_time: Timestamp,
    pub last_time: Timestamp,
    pub count: u32,
    /// The count that the server is known to have.
    pub delivered: u32,
    /// Attempts that have failed in a row.
    pub failures: u32,
}

pub struct Entry {
    pub write: Write,
    pub slot: Slot,
    /// When the oldest undelivered occurrence came.
    pub pending_since: Instant,
    /// Repeats are not written before then, unless somebody waits for them.
    pub quiet_until: Instant,
    /// Each waits until the server has its count.
    pub waiters: Vec<(u32, oneshot::Sender<Result<(), Error>>)>,
}

impl Entry {
    pub fn undelivered(&self) -> u32 {
        self.write.count - self.write.delivered
    }

    pub fn receipt(&mut self) -> Receipt {
        let (sender, receipt) = oneshot::channel();
        // Pruned only when the list would grow, which keeps a burst of waiters linear.
        if self.waiters.len() == self.waiters.capacity() {
            self.waiters.retain(|(_, waiter)| !waiter.is_closed());
        }
        self.waiters.push((self.write.count, sender));
        receipt
    }

    /// Tells those who wait for `count` occurrences or fewer.
    pub fn notify(&mut self, count: u32, result: &Result<(), Error>) {
        for (_, waiter) in self.waiters.extract_if(.., |(wanted, _)| *wanted <= count) {
            waiter.send(result.clone()).ok();
        }
    }
}
