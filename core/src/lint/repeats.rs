use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use crate::source::Text;

/// Each text whose key was seen before, after the first text with that key.
pub fn repeats<'a, K: Hash + Eq>(
    keyed: impl IntoIterator<Item = (K, &'a Text)>,
) -> Vec<(&'a Text, &'a Text)> {
    let mut seen = HashMap::new();
    let repeat = |(key, text)| match seen.entry(key) {
        Entry::Occupied(first) => Some((*first.get(), text)),
        Entry::Vacant(place) => {
            place.insert(text);
            None
        }
    };
    keyed.into_iter().filter_map(repeat).collect()
}
