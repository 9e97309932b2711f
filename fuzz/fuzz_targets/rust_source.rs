//! No Rust source makes a scan panic or hang.
#![no_main]

mod scanning;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    scanning::scan(("Cargo.toml", "[package]\nname = \"widget\"\n"), "src/lib.rs", bytes);
});
