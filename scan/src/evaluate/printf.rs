//! The format strings of Go's `fmt`.

use evcat_core::text::counted;

#[derive(Debug, PartialEq, Eq)]
pub enum Directive<'a> {
    Text(&'a str),
    Value { index: usize, verb: char },
}

/// `next` is the index of the next value, and is moved past those that `format` takes.
pub fn parse<'a>(mut format: &'a str, next: &mut usize) -> Vec<Directive<'a>> {
    let mut directives = Vec::new();
    while let Some((text, after)) = format.split_once('%') {
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || "+-# .*[]".contains(c));
        let Some(verb) = rest.chars().next() else { break };
        directives.push(Directive::Text(text));
        format = &rest[verb.len_utf8()..];
        if verb == '%' {
            directives.push(Directive::Text("%"));
            continue;
        }
        let flags = &after[..after.len() - rest.len()];
        let chosen = flags
            .rsplit_once('[')
            .and_then(|(_, index)| index.split(']').next()?.parse::<u16>().ok());
        // Each `*` takes a width from the values.
        let index = chosen.map_or(*next + flags.matches('*').count(), |index| {
            usize::from(index.saturating_sub(1))
        });
        directives.push(Directive::Value { index, verb });
        *next = index + 1;
    }
    directives.push(Directive::Text(format));
    directives.retain(|directive| *directive != Directive::Text(""));
    directives
}

/// How `format` disagrees with its number of `values`, which fmt would complain of in the message.
pub fn mismatch(format: &str, values: usize) -> Option<String> {
    let indexes = parse(format, &mut 0).into_iter().filter_map(|directive| match directive {
        Directive::Value { index, .. } => Some(index + 1),
        Directive::Text(_) => None,
    });
    let needed = indexes.max().unwrap_or(0);
    // With `%[1]s` a value may go unused.
    (needed > values || (needed < values && !format.contains("%[")))
        .then(|| format!("the format takes {}, but is given {values}", counted(needed, "value")))
}

/// A common verb that stands as a word in text that is no format.
pub fn stray_verb(text: &str) -> Option<&str> {
    text.match_indices('%').find_map(|(at, _)| {
        let (verb, after) = (text.get(at..at + 2)?, text.get(at + 2..)?);
        let is_word = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '%')
            && !after.starts_with(char::is_alphanumeric);
        (is_word && verb.ends_with(['s', 'd', 'v', 'q', 'w'])).then_some(verb)
    })
}

#[cfg(test)]
mod tests {
    use super::Directive::{Text, Value};
    use super::parse;

    #[test]
    fn flags_widths_and_indexes_are_understood() {
        let value = |index, verb| Value { index, verb };
        assert_eq!(
            parse("%5.1f%% of %-*s", &mut 0),
            [value(0, 'f'), Text("%"), Text(" of "), value(2, 's')]
        );
        assert_eq!(
            parse("%[2]s%[1]q%d 5%", &mut 0),
            [value(1, 's'), value(0, 'q'), value(1, 'd'), Text(" 5%")]
        );
    }
}
