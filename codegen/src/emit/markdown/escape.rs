//! Makes a user's text safe in Markdown: no markup, HTML, MDX expression or table break by accident.

use std::ops::Range;

use evcat_core::text::{one_line, visible};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::emit::prose::{self, Piece, is_safe_url};

/// Literal text on one line. It is safe in a table cell too.
pub fn text(text: &str) -> String {
    literal(&one_line(text))
}

fn literal(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut previous = ' ';
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let is_inside_word =
            previous.is_alphanumeric() && chars.peek().is_some_and(|next| next.is_alphanumeric());
        match c {
            '_' if is_inside_word => out.push(c),
            '#' if previous != ' ' => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' => out.extend(['\\', c]),
            // Entities, where some renderer would show a backslash.
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '{' => out.push_str("&#123;"),
            '~' => out.push_str("&#126;"),
            '$' => out.push_str("&#36;"),
            _ => out.push(c),
        }
        previous = c;
    }
    out
}

/// Text as code, with `<br/>` between its lines. It is safe in a table cell too.
pub fn code(text: &str) -> String {
    visible(text).split('\n').map(code_line).collect::<Vec<_>>().join("<br/>")
}

fn code_line(line: &str) -> String {
    // Renderers disagree on `\|` in a code span, and Vue evaluates `{{` there. An element suits all.
    if line.contains('|') || line.contains("{{") {
        return format!("<code>{}</code>", literal(line).replace("\\|", "&#124;"));
    }
    code_span(line)
}

/// One line as a code span of plain `CommonMark`.
pub fn code_span(line: &str) -> String {
    if line.trim().is_empty() {
        return String::new();
    }
    let ticks = "`".repeat(longest_backtick_run(line) + 1);
    let is_padded = line.starts_with('`')
        || line.ends_with('`')
        || (line.starts_with(' ') && line.ends_with(' '));
    let pad = if is_padded { " " } else { "" };
    format!("{ticks}{pad}{line}{pad}{ticks}")
}

fn longest_backtick_run(text: &str) -> usize {
    if !text.contains('`') {
        return 0;
    }
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub fn fenced(text: &str, language: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", visible(text.trim_end_matches('\n')))
}

/// Short prose, keeping its code and links. It is safe in a table cell too.
pub fn inline(text: &str) -> String {
    fn join(pieces: &[Piece]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => literal(text),
            Piece::Code(text) => code_line(text),
            Piece::Link { label, url } => format!("[{}]({})", join(label), destination(url)),
        };
        pieces.iter().map(piece).collect()
    }
    join(&prose::pieces(text))
}

/// A link, or text when following it could run a script.
pub fn link(title: &str, url: &str) -> String {
    if is_safe_url(url) {
        format!("[{}]({})", text(title), destination(url))
    } else {
        format!("{} ({})", text(title), text(url))
    }
}

fn destination(url: &str) -> String {
    let encode = |(at, c): (usize, char)| match c {
        // An entity could spell a scheme that the check did not see.
        '&' if url[at..].contains(';') => "&amp;".to_owned(),
        _ if c.is_ascii_control() || " ()<>|\\`\"{}".contains(c) => {
            format!("%{:02X}", u32::from(c))
        }
        _ => c.to_string(),
    };
    url.char_indices().map(encode).collect()
}

/// A user's Markdown as written, except that HTML, braces and script links become text.
pub fn block(markdown: &str) -> String {
    let mut source = visible(markdown.trim_start_matches('\n').trim_end()).into_owned();
    if !source.contains(['<', '{', '[', '`', '~']) {
        return source;
    }
    // Disarming one construct can change how its neighbours parse. Each pass only removes markup.
    source = without_html_blocks(source);
    while let edits @ [_, ..] = &unsafe_parts(&source)[..] {
        source = without_html_blocks(edited(&source, edits));
    }
    let braces = Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter().filter_map(
        |(event, range)| match event {
            Event::Code(code) if code.contains("{{") => Some((range, code_line(&code))),
            _ => None,
        },
    );
    edited(&source, &braces.collect::<Vec<_>>())
}

/// Makes a paragraph of each block that starts with a tag, so that the rest of it is Markdown.
pub fn without_html_blocks(mut source: String) -> String {
    while source.contains('<') {
        let events = Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter();
        let blocks = events.filter(|(event, _)| matches!(event, Event::Start(Tag::HtmlBlock)));
        let starts = blocks.filter_map(|(_, range)| Some(range.start + source[range].find('<')?));
        let edits: Vec<_> = starts.map(|at| (at..at + 1, "&lt;".to_owned())).collect();
        if edits.is_empty() {
            break;
        }
        source = edited(&source, &edits);
    }
    source
}

fn edited(source: &str, edits: &[(Range<usize>, String)]) -> String {
    let mut out = String::with_capacity(source.len());
    let mut at = 0;
    for (range, replacement) in edits {
        out.extend([&source[at..range.start], replacement]);
        at = range.end;
    }
    out + &source[at..]
}

fn unsafe_parts(source: &str) -> Vec<(Range<usize>, String)> {
    // If the sentinel ends up inside a fence, that fence would swallow the rest of the page.
    let probed = format!("{source}\n\nx");
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut is_code = false;
    for (event, range) in Parser::new_ext(&probed, Options::ENABLE_TABLES).into_offset_iter() {
        let reaches_sentinel = range.end == probed.len();
        let range = range.start.min(source.len())..range.end.min(source.len());
        let written = &source[range.clone()];
        let replacement = match event {
            _ if edits.last().is_some_and(|(last, _)| range.start < last.end) => continue,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if reaches_sentinel => {
                let opening = written.trim_start();
                let fence: String =
                    opening.chars().take_while(|&c| opening.starts_with(c)).collect();
                format!("{written}\n{fence}")
            }
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_code = matches!(event, Event::Start(_));
                continue;
            }
            Event::Html(_) | Event::InlineHtml(_) => disarmed(source, range.clone()),
            Event::Text(_) if !is_code => disarmed(source, range.clone()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if !is_safe_url(&dest_url) =>
            {
                literal(written)
            }
            // MDX has no autolinks.
            Event::Start(Tag::Link { link_type: LinkType::Autolink, dest_url, .. }) => {
                link(&dest_url, &dest_url)
            }
            _ => continue,
        };
        if replacement != written {
            edits.push((range, replacement));
        }
    }
    edits
}

/// The part of `source` with each `<` and `{` as an entity, unless a backslash already escapes it.
fn disarmed(source: &str, part: Range<usize>) -> String {
    let mut out = String::with_capacity(part.len());
    for (at, c) in source[part.clone()].char_indices() {
        let is_escaped =
            || source[..part.start + at].bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
        match c {
            '<' if !is_escaped() => out.push_str("&lt;"),
            '{' if !is_escaped() => out.push_str("&#123;"),
            _ => out.push(c),
        }
    }
    out
}
