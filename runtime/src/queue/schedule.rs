//! Whose turn it is, and who goes when there is no room.
//!
//! Reasons take turns. Within a reason, objects take turns: each event gets a round one later than
//! its object's previous one, so a flood queues behind everybody else.

use std::collections::BTreeMap;
use std::ops::Bound;

use tokio::time::Instant;

use crate::{EventSpec, EventType};

type Spec = &'static EventSpec;

/// Where an event stands. The last number of each is unique.
#[derive(Clone, Copy)]
pub enum Slot {
    /// In line to be written, by round.
    Ready(u64, u64),
    /// To be written, but not before then.
    Waiting(Instant, u64),
    /// Delivered, and remembered until then.
    Idle(Instant, u64),
    InFlight,
}

pub struct Schedule<K> {
    /// Only reasons with something to write.
    lanes: BTreeMap<Spec, Lane<K>>,
    last_served: Option<Spec>,
    idle: BTreeMap<(Instant, u64), K>,
    /// The highest round served so far. Newcomers start here.
    round: u64,
    serial: u64,
}

struct Lane<K> {
    ready: BTreeMap<(u64, u64), K>,
    waiting: BTreeMap<(Instant, u64), K>,
}

impl<K: Clone> Schedule<K> {
    pub fn new() -> Self {
        Self {
            lanes: BTreeMap::new(),
            last_served: None,
            idle: BTreeMap::new(),
            round: 0,
            serial: 0,
        }
    }

    /// Puts `key` in line. `object_round` is the round of its object's previous event.
    pub fn make_ready(&mut self, spec: Spec, key: K, object_round: &mut u64) -> Slot {
        *object_round = self.round.max(*object_round) + 1;
        let serial = self.next_serial();
        self.lane(spec).ready.insert((*object_round, serial), key);
        Slot::Ready(*object_round, serial)
    }

    pub fn make_waiting(&mut self, spec: Spec, key: K, due: Instant) -> Slot {
        let serial = self.next_serial();
        self.lane(spec).waiting.insert((due, serial), key);
        Slot::Waiting(due, serial)
    }

    pub fn make_idle(&mut self, key: K, until: Instant) -> Slot {
        let serial = self.next_serial();
        self.idle.insert((until, serial), key);
        Slot::Idle(until, serial)
    }

    pub fn remove(&mut self, spec: Spec, slot: Slot) {
        match (slot, self.lanes.get_mut(spec)) {
            (Slot::Idle(until, serial), _) => drop(self.idle.remove(&(until, serial))),
            (Slot::Ready(round, serial), Some(lane)) => drop(lane.ready.remove(&(round, serial))),
            (Slot::Waiting(due, serial), Some(lane)) => drop(lane.waiting.remove(&(due, serial))),
            _ => {}
        }
        if self.lanes.get(spec).is_some_and(|lane| lane.len() == 0) {
            self.lanes.remove(spec);
        }
    }

    /// The next event to write. Its reason has then had its turn.
    pub fn next_ready(&mut self) -> Option<K> {
        let after = self.last_served.map_or(Bound::Unbounded, Bound::Excluded);
        let mut in_turn = self.lanes.range::<Spec, _>((after, Bound::Unbounded)).chain(&self.lanes);
        let (spec, (&(round, _), key)) =
            in_turn.find_map(|(spec, lane)| Some((spec, lane.ready.first_key_value()?)))?;
        self.last_served = Some(spec);
        self.round = self.round.max(round);
        Some(key.clone())
    }

    pub fn has_ready(&self) -> bool {
        self.lanes.values().any(|lane| !lane.ready.is_empty())
    }

    /// The waiting event that is due first, and when.
    pub fn first_waiting(&self) -> Option<(Instant, K)> {
        let firsts = self.lanes.values().filter_map(|lane| lane.waiting.first_key_value());
        firsts.min_by_key(|(slot, _)| **slot).map(|((due, _), key)| (*due, key.clone()))
    }

    /// The delivered event that is forgotten first, and when.
    pub fn first_idle(&self) -> Option<(Instant, K)> {
        self.idle.first_key_value().map(|((until, _), key)| (*until, key.clone()))
    }

    /// Who makes room for an event of `spec`: the last of the busiest reason, Normal before Warning.
    /// `None` when that is the newcomer itself.
    pub fn victim(&self, spec: Spec) -> Option<K> {
        let rank = |spec: Spec, len: usize| (spec.event_type == EventType::Normal, len);
        let (busiest, lane) =
            self.lanes.iter().max_by_key(|(spec, lane)| rank(spec, lane.len()))?;
        if rank(busiest, lane.len()) < rank(spec, 0) {
            return None;
        }
        lane.ready.values().next_back().or(lane.waiting.values().next_back()).cloned()
    }

    fn lane(&mut self, spec: Spec) -> &mut Lane<K> {
        self.lanes
            .entry(spec)
            .or_insert_with(|| Lane { ready: BTreeMap::new(), waiting: BTreeMap::new() })
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

impl<K> Lane<K> {
    fn len(&self) -> usize {
        self.ready.len() + self.waiting.len()
    }
}
