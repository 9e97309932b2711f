//! Generates typed Kubernetes events from an evcat catalog.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), evcat_codegen::Error> {
//!     evcat_codegen::build("catalog/widget.yaml")
//! }
//! ```
//!
//! The crate then includes the result, which is named after the catalog:
//!
//! ```text
//! pub mod events {
//!     include!(concat!(env!("OUT_DIR"), "/widget.rs"));
//! }
//! ```
//!
//! [`Builder`] has the options.

mod builder;
// evcat's own programs share these, pinned to this exact version. They are not public API.
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod output;

pub use builder::{Builder, build};
#[doc(inline)]
pub use evcat_core::Error;
