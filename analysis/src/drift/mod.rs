//! Holds catalogs against the code that they describe.

mod alerts;
mod comparison;
mod events;
mod facets;
mod messages;
mod sources;
mod survey;

pub use survey::{Survey, scan};
