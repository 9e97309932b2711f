//! The one place that compares and writes outputs. `check` reports a [`Plan`]; `generate` applies it.

mod apply;
mod drift;
mod orphans;
mod plan;
mod region;

pub use apply::Applied;
pub use plan::Plan;
