//! Turns the Glance catalog into typed events.

fn main() -> Result<(), evcat_codegen::Error> {
    evcat_codegen::Builder::new("../../catalog/glance.yaml").runtime(true).build()
}
