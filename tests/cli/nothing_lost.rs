//! No command loses what a user wrote, or what another project made.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::sandbox::{CATALOG, SMALLEST, Sandbox};
use crate::source_drift::{READY, project};

#[test]
fn a_region_that_encloses_another_marker_is_refused() {
    for inner in [
        "<!-- evcat:begin other -->",
        "<!-- evcat:end other -->",
        "{/* evcat:end x */}",
        "<!--evcat:begin--> mine",
        "text <!-- evcat:end events -->",
        "> <!-- evcat:begin events -->",
        "- {/* evcat:end events */} mine",
        "<!-- evcat: end events -->",
        "<!-- EVCAT-END events -->",
    ] {
        let sandbox = Sandbox::with_catalog(SMALLEST);
        sandbox.write(
            "evcat.yaml",
            "version: 1\noutputs: {markdown: {path: page.md, region: events}}\n",
        );
        let page = format!(
            "<!-- evcat:begin events -->\nMine\n\n{inner}\n\nMine too\n<!-- evcat:end events -->\n"
        );
        sandbox.write("page.md", &page);
        sandbox.run("evcat generate").exits(1).says("encloses another marker").says("page.md:4");
        assert_eq!(sandbox.read("page.md"), page);
    }
}

#[test]
fn a_marker_that_the_catalog_quotes_does_not_block_its_region() {
    let trigger = "Says `<!-- evcat:end e -->`";
    let sandbox = Sandbox::with_catalog(SMALLEST.replace("Every replica is serving", trigger));
    sandbox.write("evcat.yaml", "version: 1\noutputs: {markdown: {path: page.md, region: e}}\n");
    sandbox.write("page.md", "<!-- evcat:begin e -->\n<!-- evcat:end e -->\n");
    sandbox.run("evcat generate").exits(0);
    sandbox.run("evcat check").exits(0);
}

#[test]
#[cfg(unix)]
fn an_output_that_is_reached_through_a_link_is_no_orphan() {
    let sandbox = Sandbox::empty();
    sandbox.write("catalog/gadget.yaml", SMALLEST);
    sandbox.run("evcat generate").exits(0);
    symlink("gadget", sandbox.path("generated/widget")).unwrap();
    sandbox.write(CATALOG, SMALLEST);
    sandbox.run("evcat generate").exits(1).says("output-clash");
    fs::remove_file(sandbox.path("catalog/gadget.yaml")).unwrap();
    assert!(!sandbox.run("evcat generate").exits(0).stdout.contains("removed"));
    sandbox.run("evcat check").exits(0).says("9 files");
}

#[test]
fn projects_leave_each_others_outputs_alone() {
    let sandbox = Sandbox::empty();
    let projects = [
        ("evcat.yaml", "catalogs: [a.yaml]\noutputs: {rust: 'generated/{name}/events.rs'}"),
        ("docs.yaml", "catalogs: [a.yaml]\noutputs: {markdown: 'generated/{name}/events.md'}"),
        ("second.yml", "catalogs: [b.yaml]"),
        ("evcat.b", "catalogs: [a.yaml]\noutputs: {json: 'generated/{name}/catalog.json'}"),
        ("rules", "catalogs: [a.yaml]\noutputs: {rules: 'generated/{name}/rules.yaml'}"),
        (
            "sub/evcat.yaml",
            "catalogs: [c.yaml]\noutputs: {json: '../generated/{name}/catalog.json'}",
        ),
    ];
    for file in ["a.yaml", "b.yaml", "sub/c.yaml"] {
        sandbox.write(file, SMALLEST);
    }
    for (file, settings) in projects {
        sandbox.write(file, format!("version: 1\n{settings}\n"));
    }
    for command in ["generate", "generate", "check"] {
        for (file, _) in projects {
            let said = sandbox.run(&format!("evcat {command} --project {file}")).exits(0).stdout;
            assert!(!said.contains("removed"), "{file}: {said}");
        }
    }
    fs::remove_file(sandbox.path("docs.yaml")).unwrap();
    sandbox.run("evcat generate").exits(0).says("removed generated/a/events.md");
}

#[test]
#[cfg(unix)]
fn the_site_writes_through_no_link() {
    for link in ["index.html", "widget", ".evcat-site"] {
        let sandbox = Sandbox::with_catalog(SMALLEST);
        sandbox.run("evcat site --out public").exits(0);
        fs::rename(sandbox.path(&format!("public/{link}")), sandbox.path("outside")).unwrap();
        symlink("../outside", sandbox.path(&format!("public/{link}"))).unwrap();
        sandbox.run("evcat site --out public").exits(2).says(&format!("public/{link}"));
    }
    let sandbox = Sandbox::with_catalog(SMALLEST);
    sandbox.run("evcat site --out public").exits(0);
    fs::hard_link(sandbox.path("public/index.html"), sandbox.path("outside")).unwrap();
    sandbox.write("outside", "mine");
    sandbox.run("evcat site --out public").exits(0);
    assert_eq!(sandbox.read("outside"), "mine");
}

#[test]
fn what_an_interrupted_run_staged_fails_no_check_and_is_cleared() {
    let sandbox = Sandbox::with_catalog(SMALLEST);
    sandbox.run("evcat generate").exits(0);
    let leftover = "generated/widget/.events.md.evcat-4242";
    sandbox.write(leftover, sandbox.read("generated/widget/events.md"));
    sandbox.run("evcat check").exits(0);
    sandbox.run("evcat generate").exits(0);
    assert!(!sandbox.path(leftover).exists());
}

#[track_caller]
fn rewritten(baseline: &str) -> String {
    let calls = ["Ready", "A", "C", "D"].map(|name| READY.replace("Ready", name));
    let sandbox = project(&calls.join("\n"));
    sandbox.write("evcat.yaml", sandbox.read("evcat.yaml") + "  baseline: known.yaml\n");
    sandbox.write("known.yaml", baseline);
    sandbox.run("evcat scan --write-baseline").exits(0);
    sandbox.run("evcat check --deny-warnings").exits(0);
    let once = sandbox.read("known.yaml");
    sandbox.run("evcat scan --write-baseline").exits(0);
    assert_eq!(sandbox.read("known.yaml"), once);
    once
}

#[test]
fn writing_the_baseline_changes_only_its_findings() {
    let entry =
        |name| format!("- catalog: widget\n  code: uncatalogued-reason\n  reason: Widget{name}\n");
    let head = "\u{FEFF}# Ours.\nversion: 1\nfindings: # by name\n";
    let kept = format!("# On C.\n{}  why: Debug builds only # really\n", entry("C"));
    let before = format!("{head}{kept}{}# The end.\n", entry("Z"));
    let after = format!("{head}{}{kept}{}# The end.\n", entry("A"), entry("D"));
    for line_break in ["\n", "\r\n"] {
        assert_eq!(rewritten(&before.replace('\n', line_break)), after.replace('\n', line_break));
    }
}

#[test]
fn a_baseline_in_any_layout_keeps_its_comments_and_justifications() {
    let entry = "{catalog: widget, code: uncatalogued-reason, reason: WidgetC, why: mine}";
    for rest in [
        "version: 1 # mine".to_owned(),
        "version: 1\nfindings: # mine\n".to_owned(),
        "findings: [] # mine\nversion: 1\n".to_owned(),
        format!("version: 1\nfindings: [{entry}]\n"),
        format!("version: 1\nfindings: [{}]\n", entry.replace("mine", "'mine #1'")),
        format!("version: 1\nfindings:\n  - {entry}"),
        format!("{{version: 1, findings: {entry}}}\n"),
        "{version: 1} # mine\n".to_owned(),
    ] {
        let text = rewritten(&format!("# Ours.\n{rest}"));
        assert!(text.starts_with("# Ours.\n") && text.contains("mine"), "{text}");
    }
}

#[test]
fn a_baseline_whose_comment_would_be_lost_is_left_alone() {
    for findings in [
        "[ # mine\n  {catalog: widget, code: wrong-type, reason: Gone}]",
        "[ # mine\n  ]",
        "# mine\n  catalog: widget\n  code: wrong-type\n  reason: Gone",
        "{catalog: widget, # mine\n  code: wrong-type, reason: Gone}",
    ] {
        let (sandbox, baseline) = (project(""), format!("version: 1\nfindings: {findings}\n"));
        sandbox.write("evcat-baseline.yaml", &baseline);
        sandbox
            .run("evcat scan --write-baseline")
            .exits(2)
            .says("evcat-baseline.yaml:2 would be lost");
        assert_eq!(sandbox.read("evcat-baseline.yaml"), baseline);
    }
}

#[test]
fn no_baseline_is_written_from_source_that_does_not_parse() {
    let sandbox = project(&READY.replace("is ready", "is up"));
    sandbox.run("evcat scan --write-baseline").exits(0);
    let baseline = sandbox.read("evcat-baseline.yaml");
    sandbox.write("src/widget.go", "package widget\nfunc (( {\n");
    sandbox.run("evcat scan --write-baseline").exits(2).says("src/widget.go cannot be read");
    assert_eq!(sandbox.read("evcat-baseline.yaml"), baseline);
}

#[test]
fn init_in_a_go_module_leaves_room_for_a_second_catalog() {
    let sandbox = Sandbox::empty();
    sandbox.write("go.mod", "module example.org/widget\n");
    sandbox.run("evcat init").exits(0);
    sandbox.write("catalog/gadget.yaml", SMALLEST);
    sandbox.run("evcat generate").exits(0).says("internal/events/gadget/events.go");
}
