use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::diagnostic::Diagnostics;
use crate::files::{Files, decode};
use crate::source::SourceFile;

/// Reads text files, and collects what is wrong with them.
pub struct Reader<'a> {
    pub files: &'a dyn Files,
    pub diagnostics: Diagnostics,
    /// Every file that the result depends on, with its text if it has any.
    pub inputs: BTreeMap<PathBuf, Option<Arc<SourceFile>>>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, diagnostics: Diagnostics::default(), inputs: BTreeMap::new() }
    }

    /// `Ok(None)` means that the file is not text, and that this was reported.
    pub fn read(&mut self, path: &Path) -> io::Result<Option<Arc<SourceFile>>> {
        let known = self.inputs.entry(path.to_owned()).or_default();
        if known.is_none() {
            let saved = decode(&self.files.read(path)?);
            *known = saved.into_source(self.files.shown(path), &mut self.diagnostics);
        }
        Ok(known.clone())
    }

    /// The same, for a file that the command line names or a pattern finds.
    pub fn require(&mut self, path: &Path) -> Result<Option<Arc<SourceFile>>, Error> {
        let shown = self.files.shown(path);
        self.read(path).map_err(|error| Error::usage(format!("cannot read {shown}: {error}")))
    }

    pub fn take_diagnostics(&mut self) -> Diagnostics {
        std::mem::take(&mut self.diagnostics)
    }
}

/// One text file, which is an error if it is anything else.
pub fn read_text(files: &dyn Files, path: &Path) -> Result<Arc<SourceFile>, Error> {
    let mut reader = Reader::new(files);
    reader.require(path)?.ok_or_else(|| reader.diagnostics.into())
}
