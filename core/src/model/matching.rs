//! Recognises a message that a template produced.

use std::collections::HashSet;
use std::ops::Range;

use super::event::{ParamType, Variant};
use super::limits::MAX_MESSAGE_BYTES;
use super::template::{Segment, Template};

/// Ends a message that evcat's runtime or generated Go had to cut.
pub const CUT_MARK: &str = "…";
/// What client-go and evcat's runtime put before a message that stands for many.
const COMBINED_PREFIX: &str = "(combined from similar events): ";
/// A message this close to the limit may have been cut, marked or not.
const CUT_FROM_BYTES: usize = MAX_MESSAGE_BYTES - 8;

/// The most digits, or spaces after them, that a number is taken to have.
const MAX_WIDTH: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub struct MessageMatch<'a> {
    /// Each placeholder that the text reaches, with its value.
    pub values: Vec<(&'a str, &'a str)>,
}

impl Variant {
    /// Matches `text` against the message. Free text matches nothing.
    pub fn match_message<'a>(&'a self, text: &'a str) -> Option<MessageMatch<'a>> {
        self.message.as_ref()?;
        let is_int = |name: &str| self.param(name).is_some_and(|p| p.value_type == ParamType::Int);
        self.template.match_message(text, &is_int)
    }
}

impl Template {
    /// Matches a message as stored: perhaps cut at the limit, perhaps combined from several.
    pub fn match_message<'a>(
        &'a self,
        text: &'a str,
        is_int: &dyn Fn(&str) -> bool,
    ) -> Option<MessageMatch<'a>> {
        let attempt = |text: &'a str, is_cut| {
            let segments = self.segments();
            let mut search = Search {
                segments,
                text,
                is_cut,
                is_int,
                dead_from: vec![text.len() + 1; segments.len()],
                dead_numbers: HashSet::new(),
                values: Vec::new(),
            };
            search.matches(0, 0).then(|| {
                search.values.reverse();
                MessageMatch { values: search.values }
            })
        };
        let may_be_cut = may_be_cut(text);
        [text.strip_prefix(COMBINED_PREFIX), Some(text)].into_iter().flatten().find_map(|text| {
            let kept = text.strip_suffix(CUT_MARK).or(text.strip_suffix("...")).unwrap_or(text);
            attempt(text, false).or_else(|| may_be_cut.then(|| attempt(kept, true)).flatten())
        })
    }
}

pub(super) fn may_be_cut(message: &str) -> bool {
    // The prefix may have been added before the cut, or after it.
    let own = message.strip_prefix(COMBINED_PREFIX).unwrap_or(message);
    [message, own].iter().any(|text| (CUT_FROM_BYTES..=MAX_MESSAGE_BYTES).contains(&text.len()))
}

struct Search<'a, 'b> {
    segments: &'a [Segment],
    text: &'a str,
    is_cut: bool,
    is_int: &'b dyn Fn(&str) -> bool,
    /// For each text placeholder, the first end from which all later ones are known to fail.
    dead_from: Vec<usize>,
    /// Where each number is known to fail. Both keep the backtracking polynomial.
    dead_numbers: HashSet<(usize, usize)>,
    values: Vec<(&'a str, &'a str)>,
}

impl Search<'_, '_> {
    fn matches(&mut self, index: usize, at: usize) -> bool {
        let rest = &self.text[at..];
        match self.segments.get(index) {
            None => rest.is_empty(),
            Some(_) if self.is_cut && rest.is_empty() => true,
            Some(Segment::Text(fixed)) if rest.starts_with(fixed) => {
                self.matches(index + 1, at + fixed.len())
            }
            Some(Segment::Text(fixed)) => self.is_cut && fixed.starts_with(rest),
            Some(Segment::Param(name)) => {
                let text = self.text;
                let mut ends = self.untried_ends(index, name, at);
                let end =
                    ends.find(|&end| text.is_char_boundary(end) && self.matches(index + 1, end));
                let value = end.map(|end| &text[at..end]);
                let value =
                    value.map(|value| if (self.is_int)(name) { value.trim() } else { value });
                self.values.extend(value.map(|value| (name.as_str(), value)));
                end.is_some()
            }
        }
    }

    /// Where a value that starts `at` may end, less the ends that a failed attempt has tried.
    fn untried_ends(&mut self, index: usize, name: &str, at: usize) -> Range<usize> {
        if !(self.is_int)(name) {
            let tried_from = self.dead_from[index];
            self.dead_from[index] = tried_from.min(at);
            return at..tried_from;
        }
        if !self.dead_numbers.insert((index, at)) {
            return at..at;
        }
        // A verb with a width or a sign, such as `%3d`, `%-3d` or `%+d`, adds to the digits.
        let rest = &self.text[at..];
        let unpadded = rest.trim_start_matches(' ');
        let first_digit =
            self.text.len() - unpadded.strip_prefix(['-', '+']).unwrap_or(unpadded).len();
        let digits =
            self.text[first_digit..].bytes().take(MAX_WIDTH).take_while(u8::is_ascii_digit).count();
        let after = self.text[first_digit + digits..].bytes().take(MAX_WIDTH);
        let padding = after.take_while(|&byte| byte == b' ' && digits > 0).count();
        first_digit + 1..first_digit + digits + padding + 1
    }
}
