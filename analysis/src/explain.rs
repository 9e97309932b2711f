//! From a reason, a message or a pasted line of `kubectl get events` to the catalog's entry.

use evcat_core::model::{Catalog, Event, MessageMatch, NeverFires, Variant};

/// A pasted line has this many words at most before its message.
const MAX_LEADING_WORDS: usize = 16;

pub enum Answer<'a> {
    Event {
        catalog: &'a Catalog,
        event: &'a Event,
        /// The message that the text holds, if it holds one.
        message: Option<(&'a Variant, MessageMatch<'a>)>,
    },
    Never {
        catalog: &'a Catalog,
        never: &'a NeverFires,
    },
}

/// The entries that fit `text` best: several when catalogs share a reason or a message.
pub fn explain<'a>(text: &'a str, catalogs: &'a [Catalog]) -> Vec<Answer<'a>> {
    let text = text.trim();
    let mut scored = Vec::new();
    for catalog in catalogs {
        for event in catalog.events() {
            let naming = naming(text, &event.reason);
            let message = find_message(text, event, naming != Naming::Absent);
            let fixed_len = message.as_ref().map(|(variant, _)| variant.template.fixed_len());
            let score = (naming >= Naming::InAnotherCase, message.is_some(), naming, fixed_len);
            if naming != Naming::Absent || message.is_some() {
                scored.push((score, Answer::Event { catalog, event, message }));
            }
        }
        for never in &catalog.never {
            let naming = naming(text, &never.reason);
            if naming != Naming::Absent {
                let score = (naming >= Naming::InAnotherCase, false, naming, None);
                scored.push((score, Answer::Never { catalog, never }));
            }
        }
    }
    let best = scored.iter().map(|(score, _)| *score).max();
    scored.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, answer)| answer).collect()
}

/// How plainly a text names a reason.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Absent,
    AmongOtherWords,
    InAnotherCase,
    Exactly,
}

fn naming(text: &str, reason: &str) -> Naming {
    let stands_alone = |(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + reason.len()..].starts_with(char::is_alphanumeric)
    };
    match () {
        () if text == reason => Naming::Exactly,
        () if text.eq_ignore_ascii_case(reason) => Naming::InAnotherCase,
        () if text.match_indices(reason).any(stands_alone) => Naming::AmongOtherWords,
        () => Naming::Absent,
    }
}

fn find_message<'a>(
    text: &'a str,
    event: &'a Event,
    is_named: bool,
) -> Option<(&'a Variant, MessageMatch<'a>)> {
    // A message that is all placeholders fits any text, so it says nothing.
    let mut variants: Vec<_> =
        event.variants.iter().filter(|v| v.template.fixed_len() > 0).collect();
    variants.sort_by_key(|variant| std::cmp::Reverse(variant.template.fixed_len()));
    let after_reason = text.split_once(event.reason.as_str()).filter(|_| is_named);
    let starts = || message_starts(after_reason.map_or(text, |(_, rest)| rest)).chain([text]);
    variants
        .into_iter()
        .find_map(|variant| Some((variant, starts().find_map(|rest| variant.match_message(rest))?)))
}

/// What may be the message: first what follows kubectl's last column gap, then each later word.
fn message_starts(text: &str) -> impl Iterator<Item = &str> {
    let last_column = ["  ", "\t"].into_iter().filter_map(|gap| Some(text.rsplit_once(gap)?.1));
    let words = std::iter::successors(Some(text.trim_start()), |rest| {
        Some(rest.split_once(char::is_whitespace)?.1.trim_start())
    });
    last_column.chain(words.take(MAX_LEADING_WORDS))
}
