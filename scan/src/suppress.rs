//! `evcat:ignore` comments, in source or in a catalog.

use evcat_core::diagnostic::{Code, Diagnostic};

const MARK: &str = "evcat:ignore";

/// Whether a comment at the end of the diagnostic's line, or alone on the line above, excuses it.
pub fn is_suppressed(found: &Diagnostic) -> bool {
    let Some(span) = found.place.span() else { return false };
    let file = &span.file;
    let own = file.line_around(span.range().start);
    let above = own.start.checked_sub(1).map(|at| file.text[file.line_around(at)].trim_start());
    let above = above.filter(|line| line.starts_with(['/', '#']));
    above.into_iter().chain([&file.text[own]]).any(|line| excuses(line, found.code))
}

/// The names of lints may follow the mark, and any explanation after them.
fn excuses(line: &str, code: Code) -> bool {
    let Some((before, after)) = line.split_once(MARK) else { return false };
    let is_comment = ["//", "/*", "#"].iter().any(|sign| before.trim_end().ends_with(sign));
    let words = after.split([' ', '\t', ',', ':', '[', ']', '(', ')']).filter(|w| !w.is_empty());
    let is_name = |word: &&str| word.trim_matches('-').contains('-');
    let names: Vec<_> = words.take_while(is_name).collect();
    is_comment && (names.is_empty() || names.contains(&code.name()))
}
