//! A cure as plain data. Finding it and applying it stay apart.

use crate::source::Span;

/// New text for a span. An empty span inserts, and empty text removes.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// Edits that together mend one finding. They do not overlap.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}
