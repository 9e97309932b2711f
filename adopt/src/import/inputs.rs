use std::path::PathBuf;
use std::sync::Arc;

use evcat_core::source::SourceFile;
use evcat_scan::Report;

#[derive(Default)]
pub struct Inputs<'a> {
    pub pages: &'a [Arc<SourceFile>],
    /// A scan that traced callers, and its roots.
    pub source: Option<(&'a Report, &'a [PathBuf])>,
    pub controller: Option<&'a str>,
    pub kind: Option<&'a str>,
}
