//! What an emission amounts to.

mod facets;
mod heads;
mod verdicts;
mod why;

pub use facets::Facets;
pub use verdicts::{Judge, Unresolved, Verdict, Wording};
