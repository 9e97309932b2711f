//! Fills a marked region of somebody else's page.

use std::ops::Range;
use std::path::Path;

use evcat_core::Error;
use evcat_core::diagnostic::Code;
use pulldown_cmark::{Event, Parser, Tag};

use super::{File, Plan, place, read, uniform};

/// A page as it will be saved. Outside its regions it is the same to the byte.
pub struct Page {
    pub text: String,
    filled: Vec<String>,
}

impl Plan {
    /// Plans one region. Returns false if another output has its place.
    pub(super) fn add_region(
        &mut self,
        path: &Path,
        name: &str,
        content: &str,
    ) -> Result<bool, Error> {
        let (current, mut page) = match self.files.remove(path) {
            Some(File { current, page: Some(page), .. })
                if !page.filled.iter().any(|n| n == name) =>
            {
                (current, page)
            }
            Some(taken) => {
                self.files.insert(path.to_owned(), taken);
                return Ok(false);
            }
            None => match read(path)?.map(String::from_utf8) {
                Some(Ok(text)) => {
                    (Some(uniform(text.as_bytes())), Page { text, filled: Vec::new() })
                }
                Some(Err(_)) => return Ok(self.refuse_region(path, name, "is not UTF-8")),
                None => return Ok(self.refuse_region(path, name, "does not exist")),
            },
        };
        let inside = match find(&page.text, name) {
            Ok(inside) => inside,
            Err(problem) => return Ok(self.refuse_region(path, name, problem)),
        };
        let line_break = if page.text[..inside.start].ends_with("\r\n") { "\r\n" } else { "\n" };
        page.text.replace_range(inside, &format!("{content}\n").replace('\n', line_break));
        page.filled.push(name.to_owned());
        let wanted = uniform(page.text.as_bytes());
        self.files.insert(path.to_owned(), File { current, wanted, page: Some(page) });
        Ok(true)
    }

    fn refuse_region(&mut self, path: &Path, name: &str, problem: &str) -> bool {
        let markers = format!("`<!-- evcat:begin {name} -->` and `<!-- evcat:end {name} -->`");
        self.obstacles
            .report(
                Code::Region,
                place(path),
                format!("the page for the region `{name}` {problem}"),
            )
            .help(format!("save it as UTF-8, with the lines {markers} once each"));
        true
    }
}

/// The lines between the markers of `name`.
fn find(page: &str, name: &str) -> Result<Range<usize>, &'static str> {
    // A page about evcat may show the markers in an example.
    let code: Vec<_> = Parser::new(page)
        .into_offset_iter()
        .filter_map(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(range)
        })
        .collect();
    let lines_marked = |marker: &str| {
        let mut end = 0;
        let lines = page.split_inclusive('\n').map(|line| {
            end += line.len();
            end - line.len()..end
        });
        let is_marker = |line: &Range<usize>| {
            let comment =
                comment_in(&page[line.clone()]).and_then(|text| text.strip_prefix(marker));
            comment.is_some_and(|rest| rest.trim() == name)
                && !code.iter().any(|block| block.contains(&(line.end - 2)))
        };
        lines.filter(is_marker).collect::<Vec<_>>()
    };
    match (&lines_marked("evcat:begin ")[..], &lines_marked("evcat:end ")[..]) {
        ([begin], [end]) if begin.end <= end.start => Ok(begin.end..end.start),
        ([_], [_]) => Err("has its end marker before its begin marker"),
        ([], _) => Err("has no begin marker"),
        (_, []) => Err("has no end marker"),
        _ => Err("has a marker twice"),
    }
}

/// The text of a line that is one HTML or MDX comment.
fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('\u{FEFF}').trim();
    let inside = |(open, close)| line.strip_prefix(open)?.strip_suffix(close);
    [("<!--", "-->"), ("{/*", "*/}")].into_iter().find_map(inside).map(str::trim)
}
