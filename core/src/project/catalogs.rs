//! The way from a file to a checked catalog: read, resolve, lint.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostics};
use crate::files::{Files, Memory};
use crate::model::Catalog;
use crate::read::{self, Reader};
use crate::{Error, header, lint, resolve};

/// Loads as much of one catalog as is sound. It is whole only if no error was reported.
pub fn load(path: &Path, reader: &mut Reader<'_>) -> Result<Option<Catalog>, Error> {
    let file = reader.require(path)?;
    if let Some(file) = file.as_ref().filter(|file| header::is_generated(&file.text)) {
        reader
            .diagnostics
            .report(
                Code::OrphanedOutput,
                &file.span(0..0),
                "this is an output of evcat, not a catalog",
            )
            .help("delete it, and keep outputs out of the catalogs' folder");
        return Ok(None);
    }
    let written = file.and_then(|file| read::catalog_document(&file, &mut reader.diagnostics));
    Ok(written.map(|written| {
        let resolved = resolve::catalog(written, path, reader);
        lint::catalog(&resolved, &mut reader.diagnostics);
        resolved.catalog
    }))
}

/// A catalog that somebody else answers for, such as an old one. Only errors count, not lints.
pub fn sound_catalog(files: &dyn Files, path: &Path) -> Result<Catalog, Error> {
    let mut reader = Reader::new(files);
    let catalog = load(path, &mut reader)?;
    let mut errors = reader.diagnostics.without_lints();
    errors.sort();
    catalog.filter(|_| errors.is_empty()).ok_or_else(|| errors.into())
}

/// A catalog that is not saved yet, and all that is wrong with it.
pub fn catalog_from_text(path: &str, text: &str) -> (Option<Catalog>, Diagnostics) {
    let files = Memory::default().with(path, text);
    let mut reader = Reader::new(&files);
    (load(Path::new(path), &mut reader).ok().flatten(), reader.diagnostics)
}
