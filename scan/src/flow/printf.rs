//! The format strings of Go's `fmt`.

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
