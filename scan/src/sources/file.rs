use std::path::PathBuf;
use std::sync::Arc;

use evcat_core::source::SourceFile;

use crate::ir::{Language, Name, Unit};

pub struct File {
    pub path: PathBuf,
    pub source: Arc<SourceFile>,
    pub language: Language,
    pub scope: Name,
    pub unit: Unit,
    /// Whether another file names it by its path.
    pub is_included: bool,
    /// Other files count only as far as these reach into them.
    pub is_in_roots: bool,
    /// Whether evcat generated it from a catalog.
    pub is_generated: bool,
}
