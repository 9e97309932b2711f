//! Finds the few templates that a message can match, without trying each of a reason's variants.

use std::collections::HashMap;

use super::matching::may_be_cut;
use super::template::{Segment, Template};

pub struct MessageIndex<'a> {
    /// Each template stands under the rarest word that all of its messages have.
    by_word: HashMap<&'a str, Vec<usize>>,
    without_words: Vec<usize>,
    len: usize,
}

impl<'a> MessageIndex<'a> {
    pub fn new(templates: impl IntoIterator<Item = &'a Template>) -> Self {
        let all_words: Vec<_> = templates.into_iter().map(certain_words).collect();
        let mut uses = HashMap::<_, usize>::new();
        for word in all_words.iter().flatten() {
            *uses.entry(*word).or_default() += 1;
        }
        let mut index =
            Self { by_word: HashMap::new(), without_words: Vec::new(), len: all_words.len() };
        for (number, words) in all_words.iter().enumerate() {
            match words.iter().min_by_key(|word| uses[*word]) {
                Some(word) => index.by_word.entry(word).or_default().push(number),
                None => index.without_words.push(number),
            }
        }
        index
    }

    /// The numbers of the templates to try, in order.
    pub fn candidates(&self, message: &str) -> Vec<usize> {
        if may_be_cut(message) {
            return (0..self.len).collect();
        }
        let with_word = words_in(message).filter_map(|word| self.by_word.get(word)).flatten();
        let mut found: Vec<_> = with_word.chain(&self.without_words).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Some may be empty.
fn words_in(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

/// A word that touches a placeholder may go on in its value, so it is not among these.
fn certain_words(template: &Template) -> Vec<&str> {
    let (segments, mut certain) = (template.segments(), Vec::new());
    for (index, segment) in segments.iter().enumerate() {
        let Segment::Text(text) = segment else { continue };
        let mut words = words_in(text).skip(usize::from(index > 0)).collect::<Vec<_>>();
        words.pop_if(|_| index + 1 < segments.len());
        certain.extend(words.into_iter().filter(|word| !word.is_empty()));
    }
    certain
}
