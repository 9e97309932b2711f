//! What a project treats as breaking, and which breaks it has accepted.

use std::collections::HashMap;

use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::project::Diff;
use evcat_core::read::values::items;

use super::{Change, Class};

const OPTIONAL_CLASSES: [(&str, Class); 3] =
    [("attention", Class::Attention), ("code", Class::Code), ("message", Class::Message)];

pub struct Policy<'a> {
    also_breaking: Vec<Class>,
    accepted: HashMap<&'a str, &'a str>,
}

impl<'a> Policy<'a> {
    pub fn new(written: &'a Diff, diagnostics: &mut Diagnostics) -> Self {
        let mut policy = Self { also_breaking: Vec::new(), accepted: HashMap::new() };
        for word in items(written.breaking.as_ref()) {
            if let Some((_, class)) = OPTIONAL_CLASSES.iter().find(|(name, _)| *name == &**word) {
                policy.also_breaking.push(*class);
            } else {
                let problem = format!("`{word}` is not a class of change");
                diagnostics.report_unknown(
                    Code::InvalidValue,
                    word,
                    problem,
                    OPTIONAL_CLASSES.iter().map(|(name, _)| *name),
                );
            }
        }
        for entry in items(written.accepted.as_ref()) {
            let Some((change, reason)) = entry.change.0.as_ref().zip(entry.reason.0.as_ref())
            else {
                continue;
            };
            if reason.trim().is_empty() {
                diagnostics
                    .report(Code::MissingKey, reason, "an accepted change needs a reason")
                    .help("say why it is acceptable");
            }
            policy.accepted.insert(change, reason);
        }
        policy
    }

    pub fn apply(&self, changes: &mut [Change]) {
        for change in changes.iter_mut().filter(|change| change.class != Class::Compatible) {
            change.accepted = self.accepted.get(&*change.id).map(|&reason| reason.to_owned());
            change.breaking = change.accepted.is_none()
                && (change.breaking || self.also_breaking.contains(&change.class));
        }
    }
}
