//! No Go source makes a scan panic or hang.
#![no_main]

mod scanning;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    scanning::scan(("go.mod", "module example.org/widget\n"), "widget.go", bytes);
});
