//! What a project treats as breaking, and which breaks it has accepted.

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostics};
use crate::excuse::Accepted;
use crate::read::project as written;
use crate::read::values::items;

/// Whom a change to a catalog affects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Filters, alerts or routes stop working.
    Breaking,
    /// They work, but differently.
    Attention,
    /// Only callers of generated code notice.
    Code,
    /// Only those who match on a message's text notice.
    Message,
    Compatible,
}

const OPTIONAL_CLASSES: [(&str, Class); 3] =
    [("attention", Class::Attention), ("code", Class::Code), ("message", Class::Message)];

#[derive(Default)]
pub struct Policy {
    also_breaking: Vec<Class>,
    pub accepted: Vec<Accepted>,
}

impl Policy {
    pub(super) fn from_written(written: &written::Diff, diagnostics: &mut Diagnostics) -> Self {
        let mut policy = Self::default();
        for word in items(written.breaking.as_ref()) {
            if let Some((_, class)) = OPTIONAL_CLASSES.iter().find(|(name, _)| *name == &**word) {
                policy.also_breaking.push(*class);
            } else {
                let problem = format!("`{word}` is not a class of change");
                let known = OPTIONAL_CLASSES.iter().map(|(name, _)| *name);
                diagnostics.report_unknown(Code::InvalidValue, word, problem, known);
            }
        }
        for entry in items(written.accepted.as_ref()) {
            let Some((change, reason)) = entry.change.0.clone().zip(entry.reason.0.clone()) else {
                continue;
            };
            if reason.trim().is_empty() {
                diagnostics
                    .report(Code::MissingKey, &reason, "an accepted change needs a reason")
                    .help("say why it is acceptable");
            }
            let (span, from, to) = (entry.span.clone(), entry.from.clone(), entry.to.clone());
            policy.accepted.push(Accepted { span, change, from, to, reason });
        }
        policy
    }

    pub fn fails_on(&self, class: Class) -> bool {
        class == Class::Breaking || self.also_breaking.contains(&class)
    }
}
