//! "Did you mean" for names that name nothing.

use super::code::Code;
use super::finding::{Diagnostic, Diagnostics};
use crate::source::Text;

/// Each suggestion searches every name, which would be quadratic in a catalog that is wrong throughout.
const MAX_SUGGESTED: usize = 200;
const MAX_LISTED: usize = 24;

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).clamp(1, 5);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance && name.len() <= 256)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

impl Diagnostics {
    /// Reports that `name` is none of `known`, and suggests the closest or lists them.
    pub fn report_unknown<'a>(
        &mut self,
        code: Code,
        name: &Text,
        message: String,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> &mut Diagnostic {
        let worth_searching = self.len() < MAX_SUGGESTED;
        let diagnostic = self.report(code, name, message);
        if let Some(likely) = worth_searching.then(|| closest(name, known.clone())).flatten() {
            return diagnostic.help(format!("did you mean `{likely}`?"));
        }
        let listed: Vec<_> = known.take(MAX_LISTED + 1).map(|name| format!("`{name}`")).collect();
        if (1..=MAX_LISTED).contains(&listed.len()) {
            diagnostic.help(format!("expected one of {}", listed.join(", ")));
        }
        diagnostic
    }
}
