use std::path::Path;
use std::{fmt, io};

use crate::diagnostic::Diagnostics;
use crate::paths;

/// Why nothing was generated.
///
/// `Debug` prints the same text as `Display`, so returning it from `main` shows the diagnostics.
pub struct Error(Cause);

enum Cause {
    Findings(Diagnostics),
    /// Wrong usage or failed I/O: nothing is known about the catalogs.
    Failure(String),
}

impl Error {
    #[doc(hidden)]
    pub fn usage(message: impl Into<String>) -> Self {
        Self(Cause::Failure(message.into()))
    }

    #[doc(hidden)]
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::usage(format!("cannot {verb} {}: {error}", paths::display(path)))
    }

    #[doc(hidden)]
    pub fn findings(&self) -> Option<&Diagnostics> {
        match &self.0 {
            Cause::Findings(diagnostics) => Some(diagnostics),
            Cause::Failure(_) => None,
        }
    }
}

#[doc(hidden)]
impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self(Cause::Findings(diagnostics))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Findings(found) => {
                write!(f, "evcat found {}\n\n{}", found.tally(), found.to_text(false).trim_end())
            }
            Cause::Failure(message) => f.write_str(message),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
