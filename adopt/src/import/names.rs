//! Names for variants, and identifiers for reasons that would clash in code.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use evcat_core::ident;
use evcat_core::model::Template;

use super::draft::{Draft, Variant};

const FILLERS: &[&str] =
    &["an", "and", "for", "has", "in", "is", "of", "on", "the", "to", "was", "with"];

pub fn assign(draft: &mut Draft) {
    // A reason that is its own identifier keeps it.
    let mut taken: HashSet<_> = draft.events().map(|event| event.reason.clone()).collect();
    for event in draft.events_mut().filter(|event| !ident::is_identifier(&event.reason)) {
        let natural = ident::for_reason(&event.reason);
        let stem = if natural.is_empty() { "Reason" } else { &natural };
        let free = numbered(stem, &mut 1, |name| taken.insert(name.to_owned()));
        event.ident = Some(free).filter(|free| *free != natural);
    }
    for event in draft.events_mut().filter(|event| event.variants.len() > 1) {
        let stem = event.ident.clone().unwrap_or_else(|| ident::for_reason(&event.reason));
        let words: Vec<_> = event.variants.iter().map(words).collect();
        let mut next_numbers = HashMap::new();
        let sharers = counts(words.iter().flatten());
        let of_type = counts(event.variants.iter().map(|variant| variant.event_type));
        for (variant, own) in event.variants.iter_mut().zip(&words) {
            let fewest =
                own.iter().map(|word| sharers[word]).min().filter(|&count| count < words.len());
            let telling: Vec<_> =
                own.iter().filter(|word| Some(sharers[word]) == fewest).take(2).cloned().collect();
            let is_only_of_type = of_type[&variant.event_type] == 1;
            let name = match variant.event_type {
                Some(own) if is_only_of_type && (words.len() == 2 || telling.is_empty()) => {
                    own.as_str().to_lowercase()
                }
                _ if telling.is_empty() => "other".to_owned(),
                _ => telling.join("_"),
            };
            let next = next_numbers.entry(name.clone()).or_insert(1);
            variant.name = numbered(&name, next, |name| {
                taken.insert(format!("{stem}{}", ident::pascal_case(name)))
            });
        }
    }
}

fn counts<T: Hash + Eq>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// The first of `name`, `name2`, … that `claim` gets. Those before `next` are known to be taken.
fn numbered(name: &str, next: &mut usize, mut claim: impl FnMut(&str) -> bool) -> String {
    loop {
        let candidate = if *next == 1 { name.to_owned() } else { format!("{name}{next}") };
        *next += 1;
        if claim(&candidate) {
            return candidate;
        }
    }
}

fn words(variant: &Variant) -> Vec<String> {
    let spelled = |template: &Template| template.render(|name| format!(" {name} "));
    let fixed = variant
        .message
        .iter()
        .flat_map(|m| [m.template.render(|_| " ".into()), spelled(&m.template)]);
    let text = fixed
        .chain(variant.example.clone())
        .chain(variant.trigger.clone())
        .collect::<Vec<_>>()
        .join(" ");
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).map(str::to_lowercase);
    let words: indexmap::IndexSet<_> =
        words.filter(|word| word.len() > 1 && !FILLERS.contains(&&**word)).collect();
    words.into_iter().collect()
}
