//! Whatever a page holds, the catalog that is imported from it validates.
#![no_main]

use evcat_adopt::import::{Inputs, import};
use evcat_core::diagnostic::Diagnostics;
use evcat_core::files::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(page) = decode(bytes).into_source("page.md".into(), &mut Diagnostics::default())
    else {
        return;
    };
    let imported = import(&Inputs { pages: &[page], ..Inputs::default() });
    let said = imported.diagnostics.to_text(false);
    assert!(imported.events == 0 || !imported.diagnostics.has_errors(), "{said}");
});
