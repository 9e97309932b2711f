//! The bounded memory of events: what is still to be written, and what a repeat would raise.
//!
//! Nothing here does I/O or reads the clock of the schedule; callers pass the time in.

mod entry;
mod schedule;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

pub use entry::{Key, Receipt, Topic, Write};

use crate::{Config, Error, Metrics, message};
use entry::Entry;
use schedule::{Schedule, Slot};

/// The API's count is a signed 32-bit number.
const MAX_COUNT: u32 = i32::MAX.unsigned_abs();

pub struct Queue {
    config: Config,
    metrics: Metrics,
    entries: HashMap<Key, Entry>,
    topics: HashMap<Arc<Topic>, TopicState>,
    schedule: Schedule<Key>,
    last_unique: u64,
    is_stopped: bool,
    has_news: bool,
}

struct TopicState {
    entries: usize,
    window_start: Instant,
    /// New messages since `window_start`.
    messages: u32,
    round: u64,
}

impl Queue {
    pub fn new(config: Config, metrics: Metrics) -> Self {
        Self {
            config,
            metrics,
            entries: HashMap::new(),
            topics: HashMap::new(),
            schedule: Schedule::new(),
            // A random start keeps names apart between processes.
            last_unique: RandomState::new().hash_one(Timestamp::now()),
            is_stopped: false,
            has_news: false,
        }
    }

    /// Records one occurrence, and returns the event that counts it.
    pub fn push(
        &mut self,
        topic: Topic,
        message: Arc<str>,
        time: Timestamp,
        now: Instant,
    ) -> Result<Key, Error> {
        let known = self.topics.get_key_value(&topic).map(|(topic, _)| Arc::clone(topic));
        let mut key = Key {
            topic: known.unwrap_or_else(|| Arc::new(topic)),
            message: Some(Arc::clone(&message)),
        };
        if !self.entries.contains_key(&key) && self.is_flooded(&key.topic, now) {
            key.message = None;
        }
        if !self.entries.contains_key(&key) {
            if let Err(error) = self.make_room(&key.topic) {
                self.metrics.dropped(key.topic.spec, &key.topic.object, 1, &error);
                return Err(error);
            }
            self.insert(key.clone(), message, time, now);
        } else if let Some(entry) = self.entries.get_mut(&key) {
            entry.write.count = (entry.write.count + 1).min(MAX_COUNT);
            entry.write.last_time = entry.write.last_time.max(time);
            if matches!(entry.slot, Slot::Idle(..)) {
                entry.pending_since = now;
                let due = entry.quiet_until;
                self.enqueue(&key, Some(due).filter(|due| *due > now));
            }
        }
        Ok(key)
    }

    /// Asks for an event to be written without waiting for repeats.
    pub fn hurry(&mut self, key: &Key) -> Option<Receipt> {
        let entry = self.entries.get_mut(key).filter(|entry| entry.undelivered() > 0)?;
        let receipt = entry.receipt();
        // A backoff is not cut short.
        if matches!(entry.slot, Slot::Waiting(..)) && entry.write.failures == 0 {
            self.enqueue(key, None);
        }
        Some(receipt)
    }

    pub fn hurry_all(&mut self) -> Vec<Receipt> {
        let pending = self.entries.iter().filter(|(_, entry)| entry.undelivered() > 0);
        let keys: Vec<_> = pending.map(|(key, _)| key.clone()).collect();
        keys.iter().filter_map(|key| self.hurry(key)).collect()
    }

    /// Lines up what is due and forgets what is old. Returns when to do so again.
    pub fn advance(&mut self, now: Instant) -> Option<Instant> {
        while let Some((_, key)) = self.schedule.first_waiting().filter(|(due, _)| *due <= now) {
            self.enqueue(&key, None);
        }
        while let Some((_, key)) = self.schedule.first_idle().filter(|(until, _)| *until <= now) {
            self.remove(&key);
        }
        [self.schedule.first_waiting(), self.schedule.first_idle()]
            .into_iter()
            .flatten()
            .map(|(at, _)| at)
            .min()
    }

    /// Whether anything was scheduled since the last call. A mere repeat need not wake the task.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub fn has_ready(&self) -> bool {
        self.schedule.has_ready()
    }

    pub fn has_pending(&self) -> bool {
        self.has_ready() || self.schedule.first_waiting().is_some()
    }

    /// Takes the next write. It must come back through `delivered`, `retry` or `discard`.
    pub fn take(&mut self) -> Option<Write> {
        let key = self.schedule.next_ready()?;
        let entry = self.entries.get_mut(&key)?;
        self.schedule.remove(key.topic.spec, entry.slot);
        entry.slot = Slot::InFlight;
        Some(entry.write.clone())
    }

    pub fn delivered(&mut self, write: &Write, now: Instant) {
        let Some(entry) = self.entries.get_mut(&write.key) else { return };
        entry.write.delivered = write.count;
        entry.write.failures = 0;
        entry.pending_since = now;
        entry.quiet_until = now + self.config.coalesce_for;
        entry.notify(write.count, &Ok(()));
        if entry.undelivered() == 0 {
            entry.slot = self.schedule.make_idle(write.key.clone(), now + self.config.remember_for);
        } else {
            let due = entry.waiters.is_empty().then_some(entry.quiet_until);
            self.enqueue(&write.key, due);
        }
    }

    /// Tries again, or drops the event with `error` if it has been tried long enough. A failure
    /// that is the event's own comes with a `backoff`; one of the whole server does not.
    pub fn retry(&mut self, write: &Write, backoff: Option<Duration>, error: &Error, now: Instant) {
        let Some(entry) = self.entries.get_mut(&write.key) else { return };
        entry.write.failures = backoff.map_or(0, |_| write.failures.saturating_add(1));
        if now - entry.pending_since > self.config.retry_for {
            self.discard(&write.key, error);
        } else {
            self.enqueue(&write.key, backoff.map(|backoff| now + backoff));
        }
    }

    pub fn discard(&mut self, key: &Key, error: &Error) {
        if let Some(mut entry) = self.remove(key).filter(|entry| entry.undelivered() > 0) {
            self.metrics.dropped(key.topic.spec, &key.topic.object, entry.undelivered(), error);
            entry.notify(u32::MAX, &Err(error.clone()));
        }
    }

    /// Drops everything, now and from now on, because nothing is left to write it.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        for key in self.entries.keys().cloned().collect::<Vec<_>>() {
            self.discard(&key, &Error::Stopped);
        }
    }

    fn is_flooded(&mut self, topic: &Topic, now: Instant) -> bool {
        let Some(state) = self.topics.get_mut(topic) else { return false };
        if now - state.window_start >= self.config.distinct_window {
            (state.window_start, state.messages) = (now, 0);
        }
        state.messages >= self.config.distinct_messages
    }

    fn make_room(&mut self, topic: &Topic) -> Result<(), Error> {
        if self.is_stopped {
            return Err(Error::Stopped);
        }
        if self.entries.len() >= self.config.capacity {
            // Forgetting a delivered event loses nothing: its next repeat starts a new one.
            let idle = self.schedule.first_idle().map(|(_, key)| key);
            let victim =
                idle.or_else(|| self.schedule.victim(topic.spec)).ok_or(Error::QueueFull)?;
            self.discard(&victim, &Error::QueueFull);
        }
        Ok(())
    }

    fn insert(&mut self, key: Key, message: Arc<str>, time: Timestamp, now: Instant) {
        let fresh = || TopicState { entries: 0, window_start: now, messages: 0, round: 0 };
        let topic = self.topics.entry(Arc::clone(&key.topic)).or_insert_with(fresh);
        self.has_news = true;
        topic.entries += 1;
        topic.messages = topic.messages.saturating_add(1);
        self.last_unique = self.last_unique.wrapping_add(1);
        let slot = self.schedule.make_ready(key.topic.spec, key.clone(), &mut topic.round);
        let write = Write {
            message: if key.message.is_some() {
                message
            } else {
                message::combined(&message).into()
            },
            key: key.clone(),
            unique: self.last_unique,
            first_time: time,
            last_time: time,
            count: 1,
            delivered: 0,
            failures: 0,
        };
        self.entries.insert(
            key,
            Entry { write, slot, pending_since: now, quiet_until: now, waiters: Vec::new() },
        );
    }

    /// Moves an event into the line, or to wait until it is `due`.
    fn enqueue(&mut self, key: &Key, due: Option<Instant>) {
        let (Some(entry), Some(topic)) =
            (self.entries.get_mut(key), self.topics.get_mut(&key.topic))
        else {
            return;
        };
        let (spec, key) = (key.topic.spec, entry.write.key.clone());
        self.has_news = true;
        self.schedule.remove(spec, entry.slot);
        entry.slot = match due {
            Some(due) => self.schedule.make_waiting(spec, key, due),
            None => self.schedule.make_ready(spec, key, &mut topic.round),
        };
    }

    fn remove(&mut self, key: &Key) -> Option<Entry> {
        let entry = self.entries.remove(key)?;
        self.schedule.remove(key.topic.spec, entry.slot);
        let topic = self.topics.get_mut(&key.topic)?;
        topic.entries -= 1;
        if topic.entries == 0 {
            self.topics.remove(&key.topic);
        }
        Some(entry)
    }
}
