//! Finds a marked region of somebody else's page.

use std::ops::Range;
use std::sync::Arc;

use evcat_core::diagnostic::{Code, Diagnostics, Place};
use evcat_core::source::{SourceFile, Span};
use pulldown_cmark::{Event, Parser, Tag};

/// The lines between the markers of `name`. `None` means that a problem was reported.
pub fn find(page: &Arc<SourceFile>, name: &str, obstacles: &mut Diagnostics) -> Option<Span> {
    let lines = lines_outside_code(&page.text);
    let marked = |marker: &str| {
        let is_marker = |line: &&Range<usize>| {
            let comment = comment_in(&page.text[(*line).clone()]);
            comment
                .and_then(|text| text.strip_prefix(marker))
                .is_some_and(|rest| rest.trim() == name)
        };
        lines.iter().filter(is_marker).collect::<Vec<_>>()
    };
    let problem = match (&marked("evcat:begin ")[..], &marked("evcat:end ")[..]) {
        ([begin], [end]) if begin.end <= end.start => {
            let inside = begin.end..end.start;
            let mut enclosed = lines.iter().filter(|line| inside.contains(&line.start));
            let Some(other) = enclosed.find(|line| looks_like_marker(&page.text[(*line).clone()]))
            else {
                return Some(page.span(inside));
            };
            obstacles
                .report(
                    Code::Region,
                    &page.span(other.clone()),
                    format!("the region `{name}` encloses another marker"),
                )
                .related(&page.span((*begin).clone()), "the region begins here")
                .note("filling it would wipe this line and the text around it")
                .help("end one region before the next begins, or remove this line");
            return None;
        }
        ([_], [_]) => "has its end marker before its begin marker",
        ([], _) => "has no begin marker",
        (_, []) => "has no end marker",
        _ => "has a marker twice",
    };
    refuse(Place::File(page.path.clone()), name, problem, obstacles)
}

pub fn refuse(page: Place, name: &str, problem: &str, obstacles: &mut Diagnostics) -> Option<Span> {
    let markers = format!("`<!-- evcat:begin {name} -->` and `<!-- evcat:end {name} -->`");
    obstacles
        .report(Code::Region, page, format!("the page for the region `{name}` {problem}"))
        .help(format!("save it as UTF-8, with the lines {markers} once each"));
    None
}

/// Those that mention evcat. A page about evcat may show the markers in an example.
fn lines_outside_code(page: &str) -> Vec<Range<usize>> {
    let blocks = Parser::new(page).into_offset_iter();
    let code: Vec<_> = blocks
        .filter_map(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(range)
        })
        .collect();
    let mut end = 0;
    let lines = page.split_inclusive('\n').map(|line| {
        end += line.len();
        end - line.len()..end
    });
    lines
        .filter(|line| page[line.clone()].contains("evcat:"))
        .filter(|line| !code.iter().any(|block| block.contains(&(line.end - 2))))
        .collect()
}

/// Even one with a slip in it shows that somebody keeps something there.
fn looks_like_marker(line: &str) -> bool {
    let comment = ["<!--", "{/*"].iter().find_map(|open| line.trim_start().strip_prefix(open));
    comment.is_some_and(|text| {
        ["evcat:begin", "evcat:end"].iter().any(|word| text.trim_start().starts_with(word))
    })
}

/// The text of a line that is one HTML or MDX comment.
fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim();
    let inside = |(open, close)| line.strip_prefix(open)?.strip_suffix(close);
    [("<!--", "-->"), ("{/*", "*/}")].into_iter().find_map(inside).map(str::trim)
}
