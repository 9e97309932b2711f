//! Go's string literals.

use crate::ir::Name;

/// The text of a literal in either kind of quotes.
pub fn unquote(literal: &str) -> Name {
    let inner = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    if literal.starts_with('`') || !inner.contains('\\') {
        return inner.into();
    }
    // `\x` and octal escapes are bytes, and several of them may make one character.
    let mut bytes = Vec::new();
    let mut rest = inner;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        rest = push_escape(escaped, &mut bytes).unwrap_or(escaped);
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).as_ref().into()
}

/// Decodes what follows a backslash, and returns the text after it.
fn push_escape<'a>(escaped: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (first, rest) = escaped.split_at_checked(1)?;
    let (digits, radix, length) = match first {
        "x" => (rest, 16, 2),
        "u" => (rest, 16, 4),
        "U" => (rest, 16, 8),
        "0" | "1" | "2" | "3" => (escaped, 8, 3),
        _ => {
            let control = "abfnrtv".find(first).map(|index| b"\x07\x08\x0c\n\r\t\x0b"[index]);
            bytes.push(control.unwrap_or(first.as_bytes()[0]));
            return Some(rest);
        }
    };
    let (digits, rest) = digits.split_at_checked(length)?;
    let value = u32::from_str_radix(digits, radix).ok()?;
    if length < 4 {
        bytes.push(u8::try_from(value).ok()?);
    } else {
        bytes.extend(char::from_u32(value)?.to_string().bytes());
    }
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::unquote;

    #[test]
    fn escapes_are_decoded_and_raw_strings_are_not() {
        assert_eq!(unquote(r#""a\tb \"c\" \\n \u2192 \xc3\xa9 \101""#), "a\tb \"c\" \\n → é A");
        assert_eq!(unquote(r"`a\tb`"), r"a\tb");
    }
}
