//! Makes a catalog from pages, from source, or from both.

/// Declares a regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $pattern:literal) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
    };
}

mod draft;
mod guess;
mod merge;
mod names;
mod page;
mod source;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::load::Loader;
use evcat_core::source::SourceFile;
use evcat_scan::Report;

use draft::Draft;

#[derive(Default)]
pub struct Inputs<'a> {
    pub pages: &'a [Arc<SourceFile>],
    /// A scan that traced callers, and its roots.
    pub source: Option<(&'a Report, &'a [PathBuf])>,
    pub controller: Option<&'a str>,
    pub kind: Option<&'a str>,
}

pub struct Imported {
    pub catalog: String,
    pub events: usize,
    /// What was skipped or guessed, and where page and code disagree.
    pub diagnostics: Diagnostics,
}

pub fn import(inputs: &Inputs<'_>) -> Imported {
    let mut diagnostics = Diagnostics::default();
    let mut draft = Draft::default();
    for page in inputs.pages {
        page::read(page, &mut draft, &mut diagnostics);
    }
    if let Some((report, roots)) = inputs.source {
        let groups = source::groups(report, roots, inputs.kind.is_none());
        if inputs.pages.is_empty() {
            draft.groups = groups;
        } else {
            merge::merge(&mut draft, groups, report, &mut diagnostics);
        }
    }
    guess::fill_gaps(&mut draft, inputs, &mut diagnostics);
    draft.drop_dangling(&mut diagnostics);
    names::assign(&mut draft);
    let catalog = with_lints_allowed(&mut draft, &mut diagnostics);
    Imported { catalog, events: draft.events().count(), diagnostics }
}

/// Existing reasons are public API, so one that a lint dislikes is allowed and not renamed.
fn with_lints_allowed(draft: &mut Draft, diagnostics: &mut Diagnostics) -> String {
    let (starts, problems) = validate(&write::catalog(draft));
    for found in problems.iter().filter(|found| found.code != Code::TodoText) {
        let offset = found.place.span().map_or(0, |span| span.range().start);
        let index = starts.partition_point(|&start| start <= offset);
        let allowed = match index.checked_sub(1) {
            _ if found.code.default_level().is_none() => None,
            Some(index) if found.code != Code::DeprecatedAlert => {
                draft.events_mut().nth(index).map(|event| &mut event.allowed)
            }
            _ => Some(&mut draft.allowed),
        };
        if let Some(allowed) = allowed {
            allowed.insert(found.code);
        }
    }
    let text = write::catalog(draft);
    diagnostics.append(validate(&text).1.without_lints());
    text
}

/// Where each event of a catalog starts, and its problems.
fn validate(text: &str) -> (Vec<usize>, Diagnostics) {
    let mut loader = Loader::default();
    let catalog = loader.catalog(Path::new("imported.yaml"), &SourceFile::new("<imported>", text));
    let events = catalog.iter().flat_map(evcat_core::model::Catalog::events);
    (events.map(|event| event.reason.span.range().start).collect(), loader.diagnostics)
}
