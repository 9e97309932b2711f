//! Files that were read, and places in them.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

const BLOCK_BYTES: usize = 256;

/// A file's text under the name that diagnostics show.
pub struct SourceFile {
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters stand before each block of bytes, so that a long line need not be counted anew.
    block_chars: OnceLock<Vec<usize>>,
    mentions_evcat: OnceLock<bool>,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            block_chars: OnceLock::new(),
            mentions_evcat: OnceLock::new(),
        })
    }

    /// The span of a byte range, narrowed to the text and to whole characters.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let boundary = |offset: usize| {
            let whole =
                (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at));
            u32::try_from(whole.unwrap_or(0)).unwrap_or(0)
        };
        let start = boundary(range.start);
        Span { file: Arc::clone(self), start, end: boundary(range.end).max(start) }
    }

    /// The span of a one-based line, without its indentation.
    pub fn line_span(self: &Arc<Self>, line: usize) -> Span {
        let start = self.line_starts().get(line.saturating_sub(1)).copied();
        let range = self.line_around(start.unwrap_or(self.text.len()));
        self.span(range.end - self.text[range.clone()].trim_start().len()..range.end)
    }

    /// The bytes of the line that holds `offset`, without its line break.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let line = self.line_at(offset);
        let starts = self.line_starts();
        starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_at(offset);
        let (start, end) = (self.line_starts()[line - 1], offset.min(self.text.len()));
        let before = match end - start {
            ..=BLOCK_BYTES => chars_in(&self.text.as_bytes()[start..end]),
            _ => self.chars_before(end) - self.chars_before(start),
        };
        Position { line, column: before + 1 }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    fn chars_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let totals = self.block_chars.get_or_init(|| {
            let running = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
                *total += chars_in(block);
                Some(*total)
            });
            std::iter::once(0).chain(running).collect()
        });
        totals[offset / BLOCK_BYTES] + chars_in(&bytes[offset - offset % BLOCK_BYTES..offset])
    }

    /// Whether it may hold a comment that is meant for evcat.
    pub fn mentions_evcat(&self) -> bool {
        *self.mentions_evcat.get_or_init(|| self.text.contains("evcat:"))
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

/// Counts the bytes that start a character, so a block may end inside one.
fn chars_in(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

/// A one-based line and column. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A range of a file. It keeps the file alive, so a diagnostic needs nothing else to print.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn start(&self) -> Position {
        self.file.position(self.range().start)
    }

    pub fn end(&self) -> Position {
        self.file.position(self.range().end)
    }

    /// The same for every span that starts at one place of one file.
    pub fn position_key(&self) -> (&str, usize) {
        (&self.file.path, self.range().start)
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.range()]
    }

    /// The part that stands on the first line, which is all that a diagnostic shows.
    pub fn first_line(&self) -> Self {
        let Range { start, end } = self.range();
        self.file.span(start..end.min(self.file.line_around(start).end))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start();
        write!(f, "{}:{line}:{column}", self.file.path)
    }
}

/// A user's text and where it was written. It compares and serialises as the text alone.
#[derive(Clone, Debug)]
pub struct Text {
    value: Arc<str>,
    pub span: Span,
}

impl Text {
    pub fn new(value: impl Into<Arc<str>>, span: Span) -> Self {
        Self { value: value.into(), span }
    }

    pub fn as_str(&self) -> &str {
        &self.value
    }

    /// Other text that is blamed on the same place.
    pub fn derive(&self, value: impl Into<Arc<str>>) -> Self {
        Self::new(value, self.span.clone())
    }

    /// Where a part of the text stands, or all of it when escapes or folding moved things.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        let whole = self.span.range();
        // Indentation breaks up a text of several lines, so only the part's own line is looked for.
        let line_start = self[..part.start].rfind('\n').map_or(0, |at| at + 1);
        let line = self[line_start..].lines().next().unwrap_or_default();
        match self.span.file.text[whole.clone()].find(line) {
            Some(found) => {
                let start = whole.start + found + (part.start - line_start);
                self.span.file.span(start..start + part.len())
            }
            None => self.span.clone(),
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
