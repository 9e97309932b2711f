//! Changes that break users on purpose.

use crate::diagnostic::{Code, Diagnostics};
use crate::source::{Span, Text};
use crate::yaml::{Yaml, edit};

/// An entry of `diff.accepted`.
pub struct Accepted {
    pub span: Span,
    pub change: Text,
    /// The values that it is for. Without one, it takes any.
    pub from: Option<Text>,
    pub to: Option<Text>,
    pub reason: Text,
}

/// What something was, and what it is now.
pub type Values = [String; 2];

impl Accepted {
    pub(super) fn covers(&self, id: &str, values: Option<&Values>) -> bool {
        let fits = |stated: &Option<Text>, index: usize| {
            stated
                .as_ref()
                .is_none_or(|stated| values.is_some_and(|values| **stated == values[index]))
        };
        *self.change == *id && fits(&self.from, 0) && fits(&self.to, 1)
    }

    /// Advises to narrow an entry that would take any later change of the same thing too.
    pub fn report_if_broad(&self, [from, to]: &Values, found: &mut Diagnostics) {
        if self.to.is_some() {
            return;
        }
        let missing = self.from.is_none().then_some(("from", from)).into_iter().chain([("to", to)]);
        let missing = Yaml::text_map(missing);
        let listed =
            missing.to_document().lines().map(|line| format!("`{line}`")).collect::<Vec<_>>();
        found
            .report(Code::BroadExcuse, &self.change, "this entry accepts a change to any value")
            .help(format!("narrow it: add {}", listed.join(" and ")))
            .fix(
                "Accept only these values",
                vec![edit::add_entries(&self.span, &self.change.span, &missing)],
            );
    }
}
