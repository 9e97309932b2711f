//! Turns the Glance catalog into typed events.
//!
//! `catalog` is a link to the workspace's folder, so that `cargo package` takes it along.

fn main() -> Result<(), evcat_codegen::Error> {
    evcat_codegen::Builder::new("catalog/glance.yaml").runtime(true).build()
}
