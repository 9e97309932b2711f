//! Edits that change a little of somebody's YAML, in its own layout, and leave the rest to the byte.

use std::collections::HashSet;
use std::ops::Range;

use super::node::Node;
use super::write::Yaml;
use crate::diagnostic::Edit;
use crate::source::{Span, Text};

/// Adds `entries` to the map at `map`, behind its value at `after`, or last if that is the map itself.
pub fn add_entries(map: &Span, after: &Span, entries: &Yaml) -> Edit {
    let file = &map.file;
    let is_last =
        after.range() == map.range() && map.text().ends_with('}') && map.text().starts_with('{');
    let end = if is_last {
        file.text[..after.range().end - 1].trim_end_matches([' ', '\n', ',']).len()
    } else {
        after.range().end
    };
    if map.text().starts_with('{') {
        let flow = entries.to_flow();
        return Edit::new(file.span(end..end), format!(", {}", &flow[1..flow.len() - 1]));
    }
    let line_end = file.line_around(end).end;
    Edit::new(file.span(line_end..line_end), on_new_lines(entries, map.start().column - 1))
}

/// Gives a key of the map at `map` another value. A comment behind the old one stays on its line.
pub fn replace_value(map: &Span, key: &Text, old: &Node, new: &Yaml) -> Edit {
    let file = &map.file;
    let after_key = key.span.range().end;
    let start = after_key + file.text[after_key..].find(':').map_or(0, |colon| colon + 1);
    let end = if old.is_blank() { start } else { old.span().range().end };
    if map.text().starts_with('{') {
        return Edit::new(file.span(start..end), format!(" {}", new.to_flow()));
    }
    let line_end = file.line_around(end).end;
    let (remark, entry) = (&file.text[end..line_end], Yaml::map([("k", new.clone())]));
    let lines = on_new_lines(&entry, map.start().column - 1);
    let value = lines.split_once(':').map_or("", |(_, value)| value);
    let (first, rest) = value.split_at(value.find('\n').unwrap_or(value.len()));
    Edit::new(file.span(start..line_end), [first, remark, rest].concat())
}

/// The first comment that [`replace_value`] would remove with `value`.
pub fn comment_in_value(key: &Text, value: &Node) -> Option<Span> {
    if value.is_blank() {
        return None;
    }
    let (mut in_text, mut pending) = (HashSet::new(), vec![value]);
    while let Some(node) = pending.pop() {
        match node {
            Node::List(_, items) => pending.extend(items.iter()),
            Node::Map(_, entries) => pending.extend(entries.iter().map(|(_, inner)| inner)),
            Node::Scalar { .. } | Node::Damaged(_) => {
                let span = node.span();
                in_text
                    .extend(span.text().match_indices('#').map(|(at, _)| span.range().start + at));
            }
        }
    }
    let (file, start) = (&key.span.file, key.span.range().end);
    let written = file.text.get(start..value.span().range().end)?;
    let mut signs = written.match_indices('#').map(|(at, _)| start + at);
    signs.find(|at| !in_text.contains(at)).map(|at| file.span(at..at))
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
