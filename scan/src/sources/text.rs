use std::path::Path;
use std::sync::Arc;

use evcat_core::diagnostic::Diagnostics;
use evcat_core::files::{Disk, Files, decode};
use evcat_core::paths;
use evcat_core::source::SourceFile;

/// A source file's text, or why it has none.
pub fn read_text(path: &Path) -> Result<Arc<SourceFile>, String> {
    let mut saved = decode(&Disk.read(path).map_err(|error| error.to_string())?);
    // A comment in Latin-1 is no reason to miss the file's events.
    saved.is_whole = true;
    let mut problems = Diagnostics::default();
    let source = saved.into_source(paths::display(path), &mut problems);
    source.ok_or_else(|| problems.into_iter().map(|found| found.message).collect())
}
