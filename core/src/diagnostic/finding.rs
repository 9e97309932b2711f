//! One problem, and the list of a run's problems.

use serde::Serialize;

use super::code::{Code, Level};
use super::fix::{Edit, Fix};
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

/// One name in an `allow` list.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub code: Code,
    pub span: Span,
}

/// What tells a finding from others of its code when lines have moved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub catalog: String,
    pub reason: String,
    pub detail: String,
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
    pub fix: Option<Fix>,
    /// The allowances that cover it. Finding a problem and excusing it stay apart.
    pub allowances: Vec<Span>,
    /// By which a baseline can list it.
    pub identity: Option<Identity>,
}

impl Diagnostic {
    pub fn new(code: Code, place: impl Into<Place>, message: impl Into<String>) -> Self {
        let severity = match code.default_level() {
            Some(Level::Warn) => Severity::Warning,
            Some(Level::Allow) => Severity::Note,
            Some(Level::Deny) | None => Severity::Error,
        };
        let (place, message) = (place.into(), message.into());
        let (related, note, help, fix, identity) = (None, None, None, None, None);
        Self {
            code,
            severity,
            message,
            place,
            related,
            note,
            help,
            fix,
            allowances: Vec::new(),
            identity,
        }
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

    pub fn fix(&mut self, title: impl Into<String>, edits: Vec<Edit>) -> &mut Self {
        self.fix = Some(Fix { title: title.into(), edits });
        self
    }

    /// Says which allowances are in force where it was found.
    pub fn under<'a>(&mut self, allowed: impl IntoIterator<Item = &'a Allowance>) -> &mut Self {
        let own = allowed.into_iter().filter(|allowance| allowance.code == self.code);
        self.allowances.extend(own.map(|allowance| allowance.span.clone()));
        self
    }

    /// The same for two reports of one problem, as from a file that several catalogs use.
    pub fn sort_key(&self) -> impl Ord {
        let offset = self.place.span().map(|span| span.range().start);
        let related = self.related.as_ref().map(|(span, _)| span.position_key());
        (self.place.path(), offset, self.code, &self.message, related, &self.help, &self.note)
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
        self.push(Diagnostic::new(code, place, message))
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let index = self.0.len();
        self.0.push(diagnostic);
        &mut self.0[index]
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Sorts by place, and drops repeats.
    pub fn sort(&mut self) {
        self.0.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        self.0.dedup_by(|a, b| a.sort_key() == b.sort_key());
    }

    pub fn retain_mut(&mut self, keeps: impl FnMut(&mut Diagnostic) -> bool) {
        self.0.retain_mut(keeps);
    }

    /// Only the errors that no project can allow.
    pub fn without_lints(mut self) -> Self {
        self.0.retain(|found| found.code.default_level().is_none());
        self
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

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
