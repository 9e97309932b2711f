//! Names the cause of a YAML error. A parser says where it gave up, which is rarely the mistake.

use std::ops::Range;
use std::sync::Arc;

use super::write::quoted;
use crate::diagnostic::{Code, Diagnostics, closest};
use crate::source::SourceFile;

pub(super) struct SyntaxError {
    pub offset: usize,
    pub description: String,
}

/// Reports `error`, found in `text`. Returns the value to blame when it is text that needs quotes.
pub(super) fn report(
    file: &Arc<SourceFile>,
    text: &str,
    error: &SyntaxError,
    diagnostics: &mut Diagnostics,
) -> Option<Range<usize>> {
    let mut at = file.span(error.offset..error.offset + 1);
    // The parser blames a tab on the text before it.
    if error.description.contains("found a tab")
        && let Some(tab) = text[at.range().start..].find('\t').map(|tab| at.range().start + tab)
    {
        at = file.span(tab..tab + 1);
    }
    let line = file.line_around(at.range().start);
    let content = text[line.clone()].trim_start_matches([' ', '-']);

    if let Some(blank) = content.chars().next().filter(|first| first.is_whitespace()) {
        let start = line.end - content.len();
        let name = if blank == '\t' { "a tab" } else { "a special space character" };
        let problem = format!("this line is indented with {name}");
        diagnostics
            .report(Code::Syntax, &file.span(start..start + blank.len_utf8()), problem)
            .help("YAML allows only plain spaces here; replace it with spaces");
        return None;
    }

    if let Some((place, problem, help)) = known_slip(file, text, error, &line) {
        diagnostics.report(Code::Syntax, &file.span(place), problem).help(help);
        return None;
    }

    // A key where none can start is the `: ` of text that goes on from the line above.
    if content.find(": ").is_some_and(|colon| line.end - content.len() + colon == error.offset) {
        diagnostics
            .report(Code::UnquotedText, &at, "YAML reads this `: ` as the end of a key")
            .help("if this line goes on from the one above, put that whole text in quotes; if not, check its indentation");
        return None;
    }

    if let Some(value) = value_of(content)
        && let Some(cause) = misreading(value, value.len() < content.len())
    {
        let start = line.end - value.len();
        let value = value.trim_end();
        let range = start..start + value.len();
        diagnostics
            .report(Code::UnquotedText, &file.span(range.clone()), cause)
            .help(format!("put the text in quotes: {}", quoted(value)));
        return Some(range);
    }

    let help = if text[line.clone()].contains('\t') {
        "this line holds a tab; replace it with spaces"
    } else if text[line.clone()].contains(['{', '[']) && error.description.contains("flow") {
        "inside `{…}` and `[…]`, put quotes around text that holds a brace, a bracket or a comma"
    } else if text[line].matches('\'').count() % 2 == 1 {
        "inside single quotes, write an apostrophe twice, or use double quotes"
    } else if error.description.contains("escape") {
        "inside double quotes a backslash starts an escape; double it, or use single quotes"
    } else {
        "check the indentation, and that quotes and brackets on this line and above are closed"
    };
    let problem = format!("invalid YAML: {}", error.description);
    diagnostics.report(Code::Syntax, &at, problem).help(help);
    None
}

/// Mistakes that quotes do not mend, as their place, the problem and the cure.
fn known_slip(
    file: &SourceFile,
    text: &str,
    error: &SyntaxError,
    line: &Range<usize>,
) -> Option<(Range<usize>, String, String)> {
    let so_far = &text[..line.end];
    if text.trim_start().starts_with("```") {
        let start = text.len() - text.trim_start().len();
        let help = "remove this line, and the one that closes the fence";
        return Some((
            file.line_around(start),
            "the file starts with a Markdown fence".into(),
            help.into(),
        ));
    }
    if let Some(colon) = so_far.rfind(":\u{A0}") {
        let problem = "this is a no-break space, which YAML does not take after a key";
        return Some((
            colon + 1..colon + 3,
            problem.into(),
            "replace it with a plain space".into(),
        ));
    }
    let alias = so_far
        .get(error.offset..)?
        .strip_prefix('*')
        .filter(|_| error.description.contains("anchor"))?;
    let name = alias.split([',', ']', '}']).next()?.trim_end();
    let anchors = so_far.split_whitespace().filter_map(|word| word.strip_prefix('&'));
    let help = match closest(name, anchors) {
        Some(likely) => format!("did you mean `*{likely}`?"),
        None => format!("mark a value above with `&{name}`, or put this text in quotes"),
    };
    let place = error.offset..error.offset + 1 + name.len();
    (!name.contains([' ', '*'])).then(|| (place, format!("there is no anchor `{name}`"), help))
}

/// `message: &co are here` is valid YAML for "are here".
pub(super) fn warn_of_idle_anchor(
    file: &Arc<SourceFile>,
    text: Range<usize>,
    diagnostics: &mut Diagnostics,
) {
    let Some(anchor) = file.text[..text.start].rfind('&') else { return };
    let problem = "YAML reads this word as an anchor, and leaves it out of the text";
    diagnostics.report(Code::LostText, &file.span(anchor..text.start), problem).help(format!(
        "remove it, or put the text in quotes: {}",
        quoted(&file.text[anchor..text.end])
    ));
}

/// What follows `key: ` on a line, or the whole of a list item that has no key.
fn value_of(content: &str) -> Option<&str> {
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
    let value = match content.split_once(": ") {
        Some((key, value)) if is_key(key) => value.trim_start(),
        _ => content,
    };
    (!value.is_empty()).then_some(value)
}

/// Why YAML does not take `value` as text, if it does not.
fn misreading(value: &str, follows_key: bool) -> Option<String> {
    let value = value.trim_end();
    let first = value.chars().next()?;
    let goes_on_after = |closer: char| {
        let rest = value[1..].rsplit_once(closer).map_or("", |(_, rest)| rest.trim_start());
        !rest.is_empty() && !rest.starts_with(['#', ',', '}', ']'])
    };
    let starts_with_placeholder = || {
        let name = value[1..].split_once('}').map(|(name, _)| name);
        name.is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "_{".contains(c)))
    };
    let read_as = match first {
        '{' if starts_with_placeholder() => "a map",
        '[' if goes_on_after(']') => "a list",
        '"' | '\'' if goes_on_after(first) => "a quoted string, which ends early",
        '*' if value.contains(' ') || value[1..].contains('*') => "an alias",
        '!' => "a tag",
        '|' | '>' if value.contains(char::is_alphabetic) && !value.contains(" #") => "a block",
        '`' | '@' | '%' => return Some("YAML reserves the sign that this text starts with".into()),
        '{' | '[' | '"' | '\'' | '*' | '&' | '|' | '>' | '#' => return None,
        _ => {
            let text = value.split(" #").next().unwrap_or(value);
            let has_key =
                text.contains(": ") || (text.ends_with(':') && (follows_key || text.contains(' ')));
            return has_key.then(|| "YAML reads the `: ` in this text as the end of a key".into());
        }
    };
    Some(format!("YAML reads the leading `{first}` of this text as the start of {read_as}"))
}
