//! Problems found in users' files, and the formats that they print in.

mod code;
mod finding;
mod machine;
mod suggest;
mod text;

pub use code::{Code, Level};
pub use finding::{Diagnostic, Diagnostics, Place, Severity};
pub use suggest::closest;
