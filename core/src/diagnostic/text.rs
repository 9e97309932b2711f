//! Diagnostics for people, laid out as rustc's are.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::finding::{Diagnostic, Diagnostics, Place, Severity};
use crate::source::Span;

impl Diagnostics {
    pub fn to_text(&self, coloured: bool) -> String {
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        self.iter().map(|diagnostic| renderer.render(&[layout(diagnostic)]) + "\n\n").collect()
    }
}

fn layout(diagnostic: &Diagnostic) -> Group<'_> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name());
    let group = match &diagnostic.place {
        Place::Span(span) => title.element(snippet(span, AnnotationKind::Primary, None)),
        Place::File(path) => title.element(Origin::path(path)),
    };
    let related = diagnostic.related.iter();
    group
        .elements(related.map(|(span, label)| snippet(span, AnnotationKind::Context, Some(label))))
        .elements(diagnostic.note.iter().map(|note| Level::NOTE.message(inert(note))))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(inert(help))))
}

fn snippet<'a>(
    span: &'a Span,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, Annotation<'a>> {
    let marked = span.first_line().range();
    let line = span.file.line_around(marked.start);
    Snippet::source(&span.file.text[line.clone()])
        .path(&span.file.path)
        .line_start(span.start().line)
        .annotation(kind.span(marked.start - line.start..marked.end - line.start).label(label))
}

/// The renderer passes notes through untouched, and they quote users' text.
fn inert(text: &str) -> String {
    crate::text::visible(text).into_owned()
}
