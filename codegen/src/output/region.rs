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
                .help("give each marker a line of its own and end one region before the next begins, or remove this one");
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
        .filter(|line| page[line.clone()].to_ascii_lowercase().contains("evcat"))
        .filter(|line| !code.iter().any(|block| block.contains(&(line.end - 2))))
        .collect()
}

/// Even one with a slip in it, or amid other text, shows that somebody keeps something there.
fn looks_like_marker(line: &str) -> bool {
    let line = line.trim_start();
    // This is how a catalog's own text may show one.
    let is_quoted = |at: usize| {
        let mut parts = Parser::new(line).into_offset_iter();
        line[..at].ends_with('\\')
            || parts.any(|(event, range)| matches!(event, Event::Code(_)) && range.contains(&at))
    };
    let mut comments = line.match_indices("<!--").chain(line.match_indices("{/*"));
    comments.any(|(at, open)| {
        let letters = line[at + open.len()..].chars().filter(|c| c.is_alphanumeric());
        let start = letters.take("evcatbegin".len()).collect::<String>().to_lowercase();
        (start == "evcatbegin" || start.starts_with("evcatend")) && !is_quoted(at)
    })
}

/// The text of a line that is one HTML or MDX comment.
fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim();
    let inside = |(open, close)| line.strip_prefix(open)?.strip_suffix(close);
    [("<!--", "-->"), ("{/*", "*/}")].into_iter().find_map(inside).map(str::trim)
}
