//! Which old item is which new one.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

pub struct Pairing<'a, T> {
    pub pairs: Vec<(&'a T, &'a T)>,
    pub removed: Vec<&'a T>,
    pub added: Vec<&'a T>,
}

impl<'a, T> Pairing<'a, T> {
    /// With nothing paired yet.
    pub fn of(old: impl IntoIterator<Item = &'a T>, new: impl IntoIterator<Item = &'a T>) -> Self {
        Self {
            pairs: Vec::new(),
            removed: old.into_iter().collect(),
            added: new.into_iter().collect(),
        }
    }

    /// Pairs, in order, those that are left over and have the same key.
    pub fn by<K: Hash + Eq>(mut self, key: impl Fn(&'a T) -> K) -> Self {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (index, new) in self.added.iter().enumerate() {
            waiting.entry(key(new)).or_default().push_back(index);
        }
        let mut added: Vec<_> = self.added.into_iter().map(Some).collect();
        self.removed.retain(|&old| {
            let index = waiting.get_mut(&key(old)).and_then(VecDeque::pop_front);
            let new = index.and_then(|index| added[index].take());
            self.pairs.extend(new.map(|new| (old, new)));
            new.is_none()
        });
        Self { added: added.into_iter().flatten().collect(), ..self }
    }
}
