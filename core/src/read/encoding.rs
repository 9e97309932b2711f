//! Text as editors save it, made uniform: UTF-8, no byte order mark, `\n` between lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostics, Place};
use crate::paths;
use crate::source::SourceFile;

const MAX_FILE_MIB: usize = 32;
const MAX_FILE_BYTES: usize = MAX_FILE_MIB << 20;

/// Reads a text file. `Ok(None)` means that it is not one, and that this was reported.
pub fn read(path: &Path, diagnostics: &mut Diagnostics) -> io::Result<Option<Arc<SourceFile>>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(decode(paths::display(path), bytes, diagnostics))
}

pub fn decode(
    path: String,
    bytes: Vec<u8>,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<SourceFile>> {
    if bytes.len() > MAX_FILE_BYTES {
        diagnostics
            .report(Code::Limit, Place::File(path), format!("the file is over {MAX_FILE_MIB} MiB"))
            .help("split it, or check that this is the right file");
        return None;
    }
    let (text, is_whole) = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, true),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), false),
        },
    };
    let file = SourceFile::new(path, uniform(text));
    let damage = file.text.find('\0').or_else(|| {
        (!is_whole).then(|| file.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(file.text.len()))
    });
    let Some(at) = damage else { return Some(file) };
    diagnostics
        .report(Code::Encoding, &file.span(at..at), "the file is not UTF-8 or UTF-16 text")
        .help("save it as UTF-8");
    None
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        Ok(text) => (text, odd_byte.is_empty()),
        Err(_) => (String::from_utf16_lossy(&units), false),
    }
}

fn uniform(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text = text.trim_start_matches('\u{FEFF}').to_owned();
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}
