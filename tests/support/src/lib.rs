//! What evcat's tests and benchmarks share.

pub mod measure;
pub mod program;
