//! Names for variants, and identifiers for reasons that would clash in code.

use std::collections::HashSet;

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
        let free = numbered(stem, |name| taken.insert(name.to_owned()));
        event.ident = Some(free).filter(|free| *free != natural);
    }
    for event in draft.events_mut().filter(|event| event.variants.len() > 1) {
        let stem = event.ident.clone().unwrap_or_else(|| ident::for_reason(&event.reason));
        let words: Vec<_> = event.variants.iter().map(words).collect();
        let types: Vec<_> = event.variants.iter().map(|variant| variant.event_type).collect();
        for (variant, own) in event.variants.iter_mut().zip(&words) {
            let sharers =
                |word: &&String| words.iter().filter(|other| other.contains(word)).count();
            let fewest =
                own.iter().map(|word| sharers(&word)).min().filter(|&count| count < words.len());
            let telling: Vec<_> =
                own.iter().filter(|word| Some(sharers(word)) == fewest).take(2).cloned().collect();
            let is_only_of_type =
                types.iter().filter(|each| **each == variant.event_type).count() == 1;
            let name = match variant.event_type {
                Some(own) if is_only_of_type && (types.len() == 2 || telling.is_empty()) => {
                    own.as_str().to_lowercase()
                }
                _ if telling.is_empty() => "other".to_owned(),
                _ => telling.join("_"),
            };
            variant.name =
                numbered(&name, |name| taken.insert(format!("{stem}{}", ident::pascal_case(name))));
        }
    }
}

/// The first of `name`, `name2`, … that `claim` gets.
fn numbered(name: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut candidates =
        std::iter::once(name.to_owned()).chain((2..u32::MAX).map(|n| format!("{name}{n}")));
    candidates.find(|candidate| claim(candidate)).unwrap_or_default()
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
