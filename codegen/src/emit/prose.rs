//! Short prose, such as a trigger: text in which only `code` and links are markup.

use evcat_core::text::one_line;
use pulldown_cmark::{Event, LinkType, Parser, Tag};

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Code(String),
    Link { label: Vec<Piece>, url: String },
}

pub fn pieces(prose: &str) -> Vec<Piece> {
    let line = one_line(prose);
    if !line.contains('`') && !line.contains("](") {
        return vec![Piece::Text(line)];
    }
    // The lead-in keeps the parser from seeing a heading, a list or a fence.
    let source = format!("x {line}");
    let mut found = Vec::new();
    let mut at = 2;
    for (event, range) in Parser::new(&source).into_offset_iter() {
        let piece = match event {
            _ if range.start < at => continue,
            Event::Code(code) => Piece::Code(code.into_string()),
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. })
                if is_safe_url(&dest_url) =>
            {
                let written = &source[range.start + 1..range.end];
                let label = written.rsplit_once("](").map_or(written, |(label, _)| label);
                Piece::Link { label: pieces(label), url: dest_url.into_string() }
            }
            _ => continue,
        };
        found.extend([Piece::Text(source[at..range.start].to_owned()), piece]);
        at = range.end;
    }
    found.push(Piece::Text(source[at..].to_owned()));
    found
}

/// The prose without its markup, for diagrams and notifications.
pub fn plain(prose: &str) -> String {
    fn flatten(pieces: Vec<Piece>) -> String {
        let text = |piece| match piece {
            Piece::Text(text) | Piece::Code(text) => text,
            Piece::Link { label, .. } => flatten(label),
        };
        pieces.into_iter().map(text).collect()
    }
    flatten(pieces(prose))
}

/// Whether following `url` cannot run a script: it is relative, or of a known scheme.
pub fn is_safe_url(url: &str) -> bool {
    let before_path = url.split(['/', '?', '#']).next().unwrap_or_default();
    before_path.split_once(':').is_none_or(|(scheme, _)| {
        ["http", "https", "mailto"].iter().any(|safe| safe.eq_ignore_ascii_case(scheme))
    })
}
