//! Edits that change a little of somebody's YAML, in its own layout, and leave the rest to the byte.

use std::ops::Range;

use super::write::Yaml;
use crate::diagnostic::Edit;
use crate::source::Span;

/// Adds `entries` to the map at `map`, behind its value at `after`.
pub fn add_entries(map: &Span, after: &Span, entries: Yaml) -> Edit {
    let (file, end) = (&map.file, after.range().end);
    if map.text().starts_with('{') {
        let flow = entries.on_one_line().to_document();
        return Edit::new(
            file.span(end..end),
            format!(", {}", &flow[1..flow.trim_end().len() - 1]),
        );
    }
    let line_end = file.line_around(end).end;
    Edit::new(file.span(line_end..line_end), on_new_lines(&entries, map.start().column - 1))
}

/// An item of a block list.
pub struct BlockItem {
    span: Span,
    /// From the start of the line with its dash to the end of its last line, without the break.
    lines: Range<usize>,
    indent: usize,
}

impl BlockItem {
    /// `None` if the value at `span` does not stand after a dash that starts a line.
    pub fn at(span: &Span) -> Option<Self> {
        let file = &span.file;
        let dash = file.text[..span.range().start].trim_end().strip_suffix('-')?.len();
        let start = file.line_around(dash).start;
        let lines = start..file.line_around(span.range().end).end;
        let starts_line = file.text[start..dash].trim_start().is_empty();
        starts_line.then(|| Self { span: span.clone(), lines, indent: dash - start })
    }

    pub fn remove(&self) -> Edit {
        Edit::new(self.span.file.span(self.lines.start.saturating_sub(1)..self.lines.end), "")
    }

    /// Adds an item behind this one.
    pub fn follow_with(&self, item: Yaml) -> Edit {
        self.insert(self.lines.end, item)
    }

    /// Adds an item above this one, and above the comments on it.
    pub fn precede_with(&self, item: Yaml) -> Edit {
        let file = &self.span.file;
        let mut above = file.line_around(self.lines.start.saturating_sub(1));
        while above.start > 0 && file.text[above.clone()].trim_start().starts_with('#') {
            above = file.line_around(above.start - 1);
        }
        self.insert(above.end, item)
    }

    fn insert(&self, line_end: usize, item: Yaml) -> Edit {
        Edit::new(
            self.span.file.span(line_end..line_end),
            on_new_lines(&Yaml::List(vec![item]), self.indent),
        )
    }
}

/// Text to insert at the end of a line.
pub fn on_new_lines(value: &Yaml, indent: usize) -> String {
    let document = value.to_document();
    let indent_of = |line: &str| " ".repeat(if line.is_empty() { 0 } else { indent });
    document.lines().flat_map(|line| ["\n".to_owned(), indent_of(line), line.to_owned()]).collect()
}
