//! The project as a whole: `validate` refuses whatever another command would.

use crate::excuses::codes;
use crate::sandbox::{CATALOG, SMALLEST, Sandbox};
use crate::scan::go_file;
use crate::source_drift::READY;

#[test]
fn validate_refuses_each_mistake_in_the_project_file() {
    for (settings, expected) in [
        ("diff: {breaking: [mesage]}", "invalid-value 2:19"),
        ("diff: {accepted: [{change: a, reason: ' '}]}", "missing-key 2:39"),
        ("scan: {roots: {widgte: [catalog]}}", "invalid-value 2:16"),
        ("scan: {roots: {widget: [nowhere]}}", "unreadable-file 2:25"),
        ("scan: {wrappers: [{function: f, arguments: [raeson, type]}]}", "invalid-value 2:45"),
        ("scan: {wrappers: [{function: f, arguments: [reason]}]}", "missing-key 2:30"),
        ("outputs: {rules: 'catalog/{name}-rules.yaml'}", "output-clash 2:18"),
        ("outputs: {rules: 'catalog/{name}-rules.yml'}", "output-clash 2:18"),
        ("catalogs: ['**/*.yaml']\noutputs: {rules: 'a/b/{name}.yaml'}", "output-clash 3:18"),
        ("catalogs: ['catalog/*']\noutputs: {schemas: catalog}", "output-clash 3:20"),
        ("scan: {baseline: catalog/known.yaml}", "output-clash 2:18"),
        ("outputs: {rules: g, json: g/a.json}", "output-clash 2:27"),
        ("outputs: {rules: g, schemas: g}", "output-clash 2:30"),
        ("outputs: {rust: same, json: same}", "output-clash 2:29"),
        ("outputs: {markdown: {path: page.md, region: events}}", "region page.md"),
        ("outputs: {markdown: templates/intro.md.j2}", "foreign-file templates/intro.md.j2"),
        ("templates: templates", "template 1:4"),
        ("site: {pages: nowhere}", "unreadable-file 2:15"),
    ] {
        let sandbox = Sandbox::with_catalog(SMALLEST);
        sandbox.write("templates/intro.md.j2", "{{ undefined }}");
        sandbox.write("evcat.yaml", format!("version: 1\n{settings}\n"));
        for line in ["evcat validate", "evcat validate catalog/widget.yaml"] {
            assert_eq!(sandbox.findings(line), [expected], "{line} with {settings}");
            sandbox.run(line).exits(1);
        }
    }
}

#[test]
fn no_output_is_written_among_the_catalogs() {
    let sandbox = Sandbox::with_catalog(SMALLEST);
    sandbox.write("evcat.yaml", "version: 1\ncatalogs: ['catalog/**/*.yaml']\n");
    sandbox.run("evcat generate --out catalog").exits(1).says("would be read as a catalog");
    assert!(!sandbox.path("catalog/widget").exists());
    sandbox.write("catalog/rules.yaml", sandbox.render("rules"));
    assert_eq!(sandbox.findings("evcat validate"), ["orphaned-output 1:1"]);
}

#[test]
fn no_baseline_is_written_among_the_catalogs() {
    let sandbox = crate::source_drift::project(READY);
    let line = "evcat scan --write-baseline --baseline catalog/known.yaml";
    sandbox.run(line).exits(2).says("would be read as a catalog");
    assert!(!sandbox.path("catalog/known.yaml").exists());
}

#[test]
fn validate_opens_the_baseline() {
    let sandbox = crate::source_drift::project(READY);
    sandbox.write("evcat.yaml", sandbox.read("evcat.yaml") + "  baseline: known.yaml\n");
    sandbox.run("evcat validate").exits(2).says("--write-baseline");
    sandbox.write("known.yaml", "version: 1\nfinding: []\n");
    sandbox.run("evcat validate").exits(1).says("known.yaml:2");
}

/// Four catalogs with an event of their own each, and one that they all have.
fn monorepo(roots_of: fn(&str) -> String) -> Sandbox {
    let (sandbox, mut roots) = (Sandbox::empty(), Vec::new());
    sandbox.write("src/shared/a.go", go_file(READY));
    for name in ["a", "b", "c", "d"] {
        let own = format!("      - {{reason: Own{name}, type: Normal, trigger: t}}\n");
        sandbox.write(&format!("catalog/{name}.yaml"), format!("{SMALLEST}{own}"));
        sandbox.write(
            &format!("src/{name}/a.go"),
            go_file(&format!(r#"r.Event(o, "Normal", "Own{name}", name)"#)),
        );
        roots.push(format!("{name}: {}", roots_of(name)));
    }
    sandbox.write(
        "evcat.yaml",
        format!("version: 1\noutputs: {{}}\nscan: {{roots: {{{}}}}}\n", roots.join(", ")),
    );
    sandbox
}

#[test]
fn drift_in_shared_code_names_every_catalog_at_once() {
    for roots_of in [|name: &str| format!("[src/{name}, src/shared]"), |_: &str| "[src]".to_owned()]
    {
        let sandbox = monorepo(roots_of);
        sandbox.run("evcat check --deny-warnings").exits(0);
        sandbox.edit("src/shared/a.go", "is ready", "is up");
        assert_eq!(codes(&sandbox), ["wrong-message"; 4]);
        sandbox.edit("catalog/a.yaml", "is ready", "is up");
        let said = sandbox.run("evcat check").exits(1).says("`b`").says("`c`").says("`d`").stderr;
        assert!(!said.contains("catalog/a.yaml"), "{said}");
    }
}

#[test]
fn one_finding_in_a_shared_file_names_its_catalogs() {
    let sandbox = monorepo(|name| format!("[src/{name}, src/shared]"));
    sandbox.write(
        "catalog/shared/s.yaml",
        "version: 1\nname: S\nevents: [{reason: Gone, type: Normal, trigger: t}]\n",
    );
    for file in ["catalog/b.yaml", "catalog/d.yaml"] {
        sandbox.write(file, sandbox.read(file) + "  - use: shared/s.yaml\n");
    }
    assert_eq!(codes(&sandbox), ["unemitted-reason"]);
    sandbox.run("evcat check").says("this concerns `b` and `d`");
}

#[test]
fn one_catalog_is_checked_with_those_that_share_its_roots() {
    let sandbox = monorepo(|_| "[src]".to_owned());
    sandbox.edit("catalog/b.yaml", "Ownb, type: Normal", "Ownb, type: Warning");
    sandbox.run("evcat check catalog/a.yaml --deny-warnings").exits(0);
    sandbox.run("evcat scan --catalog catalog/a.yaml --deny-warnings").exits(0);
    sandbox.run("evcat check catalog/b.yaml").exits(1).says("wrong-type");
    sandbox.write("catalog/c.yaml", "version: 1\nkind: [");
    sandbox.run("evcat check catalog/a.yaml").exits(1).says("catalog/c.yaml:2");
    sandbox.run("evcat render json catalog/a.yaml").exits(0);
}

#[test]
fn a_misspelt_name_has_its_fix_in_sarif() {
    let sandbox = Sandbox::with_catalog(SMALLEST.replace("trigger:", "triger:"));
    let sarif = crate::sandbox::json(&sandbox.run("evcat validate --format sarif").stdout);
    let change = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], CATALOG);
    let region =
        serde_json::json!({"startLine": 9, "startColumn": 9, "endLine": 9, "endColumn": 15});
    assert_eq!(change["replacements"][0]["deletedRegion"], region);
    assert_eq!(change["replacements"][0]["insertedContent"]["text"], "trigger");
}
