//! Runs a function once, down every branch, on values that stand for whatever it is given.

mod calls;
mod carriers;
mod effects;
mod emitting;
mod execute;
mod findings;
mod frame;
mod library_calls;
mod matching;
mod runner;

pub use calls::{run_alone, run_for_call};
pub use findings::{CallSite, Carrier, Emission, Facts, Knowledge};
pub use runner::FRAMEWORK_METHODS;
