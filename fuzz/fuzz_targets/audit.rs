//! No input makes an audit panic or hang.
#![no_main]

use std::sync::LazyLock;

use evcat_analysis::audit::Audit;
use evcat_core::diagnostic::Diagnostics;
use evcat_core::files::Disk;
use evcat_core::model::Catalog;
use evcat_core::project::sound_catalog;

static CATALOGS: LazyLock<Vec<Catalog>> = LazyLock::new(|| {
    let glance = concat!(env!("CARGO_MANIFEST_DIR"), "/../catalog/glance.yaml");
    vec![sound_catalog(&Disk, glance.as_ref()).unwrap()]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut audit, mut found) = (Audit::new(&CATALOGS, "input"), Diagnostics::default());
    if audit.read(bytes, &mut |more| found.append(more)).is_ok() {
        found.to_text(false);
    }
});
