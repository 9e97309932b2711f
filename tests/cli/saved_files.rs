//! A file as people save it gives the same result as a clean one.

use std::fs;

use crate::sandbox::{CATALOG, SMALLEST, Sandbox};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_form_gives_the_same_model() {
    let clean = SMALLEST.replace("is ready", "→ ready");
    let expected = Sandbox::with_catalog(&clean).render("json");
    let marked = format!("\u{FEFF}{clean}");
    let anchored = format!("x-base: &base {{type: Normal, trigger: other}}\n{clean}");
    let forms: [Vec<u8>; 11] = [
        marked.clone().into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        format!("# head\n---\n{clean}...\n---\n").into(),
        clean.replace('\n', " # remark\n\n").into(),
        anchored.replace("type: Normal\n", "<<: *base\n").into(),
        clean.replace("Normal", "normal").replace("version: 1", "version: '1'").into(),
        clean
            .replace("trigger: Every replica", "trigger: >\n          Every replica\n         ")
            .into(),
        format!("{}\n        gate:\nalerts:\n", clean.trim_end()).into(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(Sandbox::with_catalog(form).render("json"), expected, "form {index}");
    }
}

#[test]
fn other_spellings_of_the_extension_are_found_and_give_the_same_outputs() {
    for name in ["widget.yml", "widget.YAML", "widget.Yml"] {
        let sandbox = Sandbox::with_catalog(SMALLEST);
        sandbox.run("evcat generate").exits(0);
        fs::rename(sandbox.path(CATALOG), sandbox.path(&format!("catalog/{name}"))).unwrap();
        sandbox.write("catalog/._widget.yaml", [0, 5, 22, 7]);
        sandbox.run("evcat check").exits(0).says("9 files");
    }
}

#[test]
#[cfg(unix)]
fn a_broken_link_among_the_catalogs_is_not_skipped() {
    let sandbox = Sandbox::with_catalog(SMALLEST);
    std::os::unix::fs::symlink("moved.yaml", sandbox.path("catalog/gadget.yaml")).unwrap();
    sandbox.run("evcat validate").exits(2).says("cannot read catalog/gadget.yaml");
}

#[test]
fn scalars_stay_as_typed() {
    let more = "        since: 1.10\n        params: {name: {example: 2025.10}}\n";
    let model = Sandbox::with_catalog(SMALLEST.replace("WidgetReady", "No") + more).model();
    let event = &model["events"][0];
    assert_eq!([&event["reason"], &event["since"]], ["No", "1.10"]);
    assert_eq!(event["variants"][0]["example"], "Widget 2025.10 is ready");
}

#[test]
fn what_cannot_be_read_names_the_cause() {
    let latin1: Vec<u8> =
        SMALLEST.replace("Every", "\u{E9}very").chars().map(|c| c as u8).collect();
    Sandbox::with_catalog(latin1)
        .run("evcat validate")
        .exits(1)
        .says(":9:18")
        .says("save it as UTF-8");
    Sandbox::with_catalog(utf16(SMALLEST, u16::to_le_bytes))
        .run("evcat validate")
        .exits(1)
        .says("save it as UTF-8");
    let tabbed = SMALLEST.replace("    events", "\tevents");
    Sandbox::with_catalog(tabbed).run("evcat validate").exits(1).says("indented with a tab");
    let unquoted = SMALLEST.replace("\"Widget {name} is ready\"", "failed: {error}");
    Sandbox::with_catalog(unquoted)
        .run("evcat validate")
        .exits(1)
        .says("quotes: \"failed: {error}\"");
    Sandbox::with_catalog("").run("evcat validate").exits(1).says("the file is empty");
}
