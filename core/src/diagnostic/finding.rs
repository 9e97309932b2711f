//! One problem, and the list of a run's problems.

use std::collections::BTreeMap;

use serde::Serialize;

use super::code::{Code, Level};
use crate::source::{Span, Text};
use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// What a diagnostic points at.
#[derive(Clone, Debug)]
pub enum Place {
    Span(Span),
    File(String),
}

impl Place {
    pub fn path(&self) -> &str {
        match self {
            Self::Span(span) => &span.file.path,
            Self::File(path) => path,
        }
    }

    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Span(span) => Some(span),
            Self::File(_) => None,
        }
    }
}

impl From<&Span> for Place {
    fn from(span: &Span) -> Self {
        Self::Span(span.clone())
    }
}

impl From<&Text> for Place {
    fn from(text: &Text) -> Self {
        Self::from(&text.span)
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub place: Place,
    /// A second place that explains the first, with its label.
    pub related: Option<(Span, String)>,
    pub note: Option<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, place: impl Into<Place>, message: impl Into<String>) -> Self {
        let severity = match code.default_level() {
            Some(Level::Warn) => Severity::Warning,
            Some(Level::Allow) => Severity::Note,
            Some(Level::Deny) | None => Severity::Error,
        };
        let (place, message) = (place.into(), message.into());
        Self { code, severity, message, place, related: None, note: None, help: None }
    }

    pub fn related(&mut self, span: &Span, label: impl Into<String>) -> &mut Self {
        self.related = Some((span.clone(), label.into()));
        self
    }

    pub fn note(&mut self, note: impl Into<String>) -> &mut Self {
        self.note = Some(note.into());
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    fn sort_key(&self) -> (&str, Option<usize>, Code, &str) {
        let offset = self.place.span().map(|span| span.range().start);
        (self.place.path(), offset, self.code, &self.message)
    }
}

/// Every problem of one run.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Records a problem, and returns it so that help can be added.
    pub fn report(
        &mut self,
        code: Code,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        let index = self.0.len();
        self.push(Diagnostic::new(code, place, message));
        &mut self.0[index]
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Applies a project's lint levels, sorts by place, and drops repeats from shared files.
    pub fn settle(&mut self, levels: &BTreeMap<Code, Level>) {
        self.0.retain_mut(|diagnostic| {
            match levels.get(&diagnostic.code) {
                Some(Level::Allow) => return false,
                Some(Level::Warn) => diagnostic.severity = Severity::Warning,
                Some(Level::Deny) => diagnostic.severity = Severity::Error,
                None => {}
            }
            true
        });
        self.0.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        self.0.dedup_by(|a, b| a.sort_key() == b.sort_key());
    }

    /// Only the errors that no project can allow.
    pub fn without_lints(mut self) -> Self {
        self.0.retain(|found| found.code.default_level().is_none());
        self
    }

    pub fn deny_warnings(&mut self) {
        for warning in self.0.iter_mut().filter(|found| found.severity == Severity::Warning) {
            warning.severity = Severity::Error;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|found| found.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// For example "2 errors and 1 warning".
    pub fn tally(&self) -> String {
        match (self.count(Severity::Error), self.count(Severity::Warning)) {
            (errors, 0) => counted(errors, "error"),
            (0, warnings) => counted(warnings, "warning"),
            (errors, warnings) => {
                format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"))
            }
        }
    }
}
