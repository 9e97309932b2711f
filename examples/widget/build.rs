//! Turns the catalog into `$OUT_DIR/widget.rs`.

fn main() -> Result<(), evcat_codegen::Error> {
    evcat_codegen::build("catalog/widget.yaml")
}
