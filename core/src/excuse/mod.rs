//! The one pass that decides which findings are excused, and which excuses excuse nothing.

mod accepted;
mod baseline;
pub mod comments;
mod pass;

pub use accepted::{Accepted, Values};
pub use baseline::Baseline;
pub use pass::{Excuses, LintLevel};
