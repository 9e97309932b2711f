//! `generate` and `check`.

use std::fs;

use evcat_test_support::program::run;

use crate::sandbox::{CATALOG, SMALLEST, Sandbox};

const PAGE: &str = "generated/widget/events.md";

fn generated() -> Sandbox {
    let sandbox = Sandbox::with_catalog(SMALLEST);
    sandbox.run("evcat generate").exits(0);
    sandbox.run("evcat check").exits(0);
    sandbox
}

#[test]
fn edited_and_missing_outputs_are_reported_and_mended() {
    let sandbox = generated();
    sandbox.edit(PAGE, "Every replica", "No replica");
    fs::remove_file(sandbox.path("generated/widget/flow.svg")).unwrap();
    let report = sandbox
        .run("evcat check")
        .exits(1)
        .says("error[stale-output]")
        .says("error[missing-output]");
    report.says("+| <a id=\"reason-WidgetReady\">").says("run `evcat generate`");
    assert!(sandbox.read(PAGE).contains("No replica"), "check wrote");
    sandbox.run("evcat check --only rust").exits(0);

    let modified =
        || fs::metadata(sandbox.path("generated/widget/events.rs")).unwrap().modified().unwrap();
    let before = modified();
    sandbox.run("evcat generate").exits(0).says("7 files already up to date");
    assert_eq!(modified(), before);
    sandbox.run("evcat check").exits(0);
}

#[test]
fn a_crlf_checkout_is_not_drift() {
    let sandbox = generated();
    for entry in fs::read_dir(sandbox.path("generated/widget")).unwrap() {
        let path = entry.unwrap().path();
        fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
    }
    sandbox.run("evcat check").exits(0);
    sandbox.run("evcat generate").exits(0).says("9 files already up to date");
}

#[test]
fn orphans_are_removed_and_nothing_else() {
    let sandbox = generated();
    sandbox.write("generated/widget/notes.md", "mine");
    sandbox.write("generated/widget/copy.md", sandbox.read(PAGE));
    assert_eq!(sandbox.findings("evcat check"), ["orphaned-output generated/widget/copy.md"]);
    fs::rename(sandbox.path(CATALOG), sandbox.path("catalog/gadget.yaml")).unwrap();

    sandbox.run("evcat generate catalog/gadget.yaml").exits(0);
    assert!(sandbox.path(PAGE).exists(), "one catalog's run removed another's output");
    sandbox.run("evcat check").exits(1).says("error[orphaned-output]").says(PAGE);
    sandbox.run("evcat generate").exits(0).says("removed generated/widget/events.md");
    assert_eq!(fs::read_dir(sandbox.path("generated/widget")).unwrap().count(), 2);
}

#[test]
fn an_output_dropped_from_the_project_is_an_orphan() {
    let sandbox = generated();
    sandbox.run("evcat generate --only go").exits(0);
    sandbox.run("evcat check").exits(0).says("10 files");
    sandbox.write("evcat.yaml", "version: 1\noutputs:\n  markdown: generated/{name}/events.md\n");
    assert_eq!(sandbox.findings("evcat check").len(), 9);
    sandbox.run("evcat generate --only rust").exits(2).says("no `rust` output");
}

#[test]
fn projects_can_share_a_folder_outside_them() {
    let sandbox = Sandbox::empty();
    for name in ["one", "two"] {
        sandbox.write(&format!("{name}/catalog/{name}.yaml"), SMALLEST);
        sandbox.write(
            &format!("{name}/evcat.yaml"),
            "version: 1\noutputs: {markdown: '../docs/{name}.md'}\n",
        );
        sandbox.run(&format!("evcat generate --project {name}/evcat.yaml")).exits(0);
    }
    sandbox.run("evcat check --project one/evcat.yaml").exits(0);
}

#[test]
fn nothing_is_written_while_anything_stands_in_the_way() {
    let sandbox = Sandbox::with_catalog(SMALLEST);
    sandbox.write("catalog/other.yaml", SMALLEST.replace("Normal", "Odd"));
    sandbox.run("evcat generate").exits(1);
    assert!(!sandbox.path("generated").exists());

    sandbox.write("catalog/other.yaml", SMALLEST);
    sandbox.write(PAGE, "# My page\n");
    sandbox.run("evcat generate").exits(1).says("error[foreign-file]");
    assert_eq!(sandbox.read(PAGE), "# My page\n");
    assert!(!sandbox.path("generated/other").exists());

    sandbox.write("evcat.yaml", "version: 1\noutputs: {rust: events.rs}\n");
    sandbox.run("evcat generate").exits(1).says("error[output-clash]");
    assert!(!sandbox.path("events.rs").exists());
}

#[test]
fn outputs_do_not_depend_on_where_evcat_runs() {
    let (here, there) = (Sandbox::with_fixture("everything"), Sandbox::with_fixture("everything"));
    here.run("evcat generate").exits(0);
    run(there
        .command("evcat generate")
        .arg(there.path(CATALOG))
        .current_dir(there.path("catalog/shared")))
    .exits(0);
    for file in [
        "docs/widget-events.md",
        "out/widget/events.rs",
        "out/tests/widget.yaml",
        "out/widget/catalog.json",
    ] {
        assert_eq!(here.read(file), there.read(file));
    }
    assert_eq!(here.read("out/widget/events.rs"), here.render("rust"));
    there
        .run("evcat generate --out elsewhere --only rules")
        .exits(0)
        .says("elsewhere/widget/rules.yaml");
    there.run("evcat check --out elsewhere").exits(1).says("`evcat generate --out elsewhere`");
}

#[test]
fn a_region_is_filled_and_the_rest_is_left_alone() {
    let sandbox = Sandbox::with_catalog(SMALLEST);
    sandbox.write("catalog/gadget.yaml", SMALLEST.replace("Widget", "Gadget"));
    sandbox.write(
        "evcat.yaml",
        "version: 1\noutputs: {markdown: {path: page.md, region: '{name}'}}\n",
    );
    let head = "\u{FEFF}# Mine\r\n\r\n```\r\n<!-- evcat:begin widget -->\r\n```\r\n<!-- evcat:begin widget -->\r\n";
    let middle = "<!-- evcat:end widget -->\r\nbetween\n{/* evcat:begin gadget */}\n";
    sandbox.write("page.md", format!("{head}old\r\n{middle}"));
    sandbox.run("evcat generate").exits(1).says("`gadget` has no end marker");

    let tail = "{/* evcat:end gadget */}\nthe end";
    sandbox.write("page.md", format!("{head}old\r\n{middle}{tail}"));
    sandbox.run("evcat generate").exits(0);
    let page = sandbox.read("page.md");
    let (widget, gadget) =
        page.strip_prefix(head).unwrap().strip_suffix(tail).unwrap().split_once(middle).unwrap();
    assert!(widget.contains("WidgetReady") && widget.contains("\r\n") && !widget.contains("old\r"));
    assert!(gadget.contains("id=\"gadget-reason-GadgetReady\"") && !gadget.contains('\r'));

    sandbox.edit("page.md", "# Mine", "# Still mine");
    sandbox.run("evcat check").exits(0);
    sandbox.edit("page.md", "`GadgetReady`", "`Other`");
    sandbox.run("evcat check").exits(1);
}
