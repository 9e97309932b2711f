//! Generated Go under the real toolchain, against a local module with client-go's signatures.

use evcat_core::ident;
use evcat_test_support::program::{Run, run};

use crate::sandbox::{AWKWARD, CATALOG, SMALLEST, Sandbox, json};

const RECORDERS: [&str; 2] = ["record", "events"];

#[track_caller]
pub fn go(sandbox: &Sandbox, arguments: &str) -> Run {
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_evcat"));
    let inherited = std::env::var_os("PATH").unwrap();
    let folders =
        binary.parent().map(Into::into).into_iter().chain(std::env::split_paths(&inherited));
    let mut command = sandbox.command(&format!("go {arguments}"));
    command.env("PATH", std::env::join_paths(folders).unwrap());
    run(command.envs([
        ("GOPROXY", "off"),
        ("GOTOOLCHAIN", "local"),
        ("GOFLAGS", "-buildvcs=false"),
    ]))
}

fn module(recorder: &str) -> Sandbox {
    let sandbox = Sandbox::with_fixture("client-go");
    let go = format!(
        "go: {{path: 'gen/{{name}}/events.go', package: '{{name}}', recorder: {recorder}}}"
    );
    sandbox.write("evcat.yaml", format!("version: 1\noutputs:\n  {go}\n  rust: '{{name}}.rs'\n"));
    sandbox.copy("catalog", "catalog");
    sandbox.write("catalog/awkward.yaml", AWKWARD.replace("awkward--one", "awkward"));
    sandbox.write("catalog/empty.yaml", "version: 1\ncontroller: empty\nkind: K\n");
    sandbox.write(CATALOG, SMALLEST);
    sandbox.run("evcat generate").exits(0);
    sandbox
}

/// A program that prints each message that `calls` records on `r`, ended by a NUL.
fn write_main(sandbox: &Sandbox, package: &str, calls: &str) {
    let printer = include_str!("../fixtures/printer.go");
    sandbox.write("app/printer.go", printer);
    let import = format!("import e \"example.org/shop/gen/{package}\"");
    sandbox
        .write("app/main.go", format!("package main\n\n{import}\n\nfunc main() {{\n{calls}\n}}\n"));
}

fn printer_for(recorder: &str) -> String {
    format!("r := {recorder}Printer{{}}\n")
}

#[test]
#[ignore = "needs go"]
fn it_is_clean_under_gofmt_and_vet() {
    for recorder in RECORDERS {
        let sandbox = module(recorder);
        write_main(&sandbox, "widget", "\t_ = e.ReasonWidgetReady");
        assert_eq!(sandbox.run("gofmt -d gen app").stdout, "");
        go(&sandbox, "vet ./...").exits(0);
        let header = sandbox.read("gen/glance/events.go");
        let first = header.lines().next().unwrap();
        assert!(
            first.starts_with("// Code generated ") && first.ends_with(" DO NOT EDIT."),
            "{first}"
        );
        go(&sandbox, "doc ./gen/awkward EmitAwkward").exits(0).says("Deprecated: ");
    }
}

#[test]
#[ignore = "needs go"]
fn go_and_rust_render_the_same_messages() {
    for (recorder, name) in
        RECORDERS.into_iter().zip(["glance", "awkward"]).chain([("record", "awkward")])
    {
        let sandbox = module(recorder);
        let model = json(&sandbox.run(&format!("evcat render json catalog/{name}.yaml")).stdout);
        let (mut in_go, mut in_rust) = (vec![printer_for(recorder)], Vec::new());
        let events = model["events"].as_array().unwrap();
        let variants: Vec<_> =
            events.iter().flat_map(|e| e["variants"].as_array().unwrap()).collect();
        let go_source = sandbox.read(&format!("gen/{name}/events.go"));
        for variant in &variants {
            let ident = variant["ident"].as_str().unwrap();
            let (mut go_fields, mut rust_fields) = (Vec::new(), Vec::new());
            for (index, param) in variant["params"].as_array().unwrap().iter().enumerate() {
                let text = format!("\"%s 100% é {index}\"");
                let (go_value, rust_value) = match param["type"].as_str().unwrap() {
                    "int" => ("-7".to_owned(), "-7".to_owned()),
                    "error" => {
                        (format!("failure({text})"), format!("&std::io::Error::other({text})"))
                    }
                    _ => (text.clone(), text),
                };
                let param = param["name"].as_str().unwrap();
                go_fields.push(format!("{}: {go_value}", ident::go_field(param)));
                rust_fields.push(format!("r#{}: {rust_value}", ident::rust_field(param)));
            }
            let signature = go_source
                .lines()
                .find(|line| line.starts_with(&format!("func Emit{ident}(")))
                .unwrap();
            let params =
                signature.split_once("params ").map(|(_, rest)| rest.trim_end_matches(") {"));
            let params = params.map(|name| format!(", e.{name}{{{}}}", go_fields.join(", ")));
            in_go.push(format!("e.Emit{ident}(r, nil{})", params.unwrap_or_default()));
            in_rust.push(format!(
                "show(&Event::r#{} {{ {} }});",
                ident::rust_variant(ident),
                rust_fields.join(", ")
            ));
        }
        write_main(&sandbox, name, &in_go.join("\n"));
        let show = r#"fn show(e: &Event) { print!("{} {} {e}\0", e.event_type(), e.reason()) }"#;
        sandbox.write(
            "main.rs",
            format!("include!(\"{name}.rs\");\n{show}\nfn main() {{ {} }}", in_rust.concat()),
        );
        sandbox.run("rustc --edition 2024 -A warnings main.rs").exits(0);
        let from_rust = sandbox.run("./main").exits(0).stdout;
        assert_eq!(from_rust.matches('\0').count(), variants.len());
        assert_eq!(go(&sandbox, "run ./app").exits(0).stdout, from_rust);
    }
}

#[test]
#[ignore = "needs go"]
fn a_long_message_is_cut_at_a_character() {
    let sandbox = module("events");
    let name = format!("\\xff{}", "é".repeat(600));
    write_main(
        &sandbox,
        "widget",
        &format!(
            "e.EmitWidgetReady(eventsPrinter{{}}, nil, e.WidgetReadyParams{{Name: \"{name}\"}})"
        ),
    );
    let printed = go(&sandbox, "run ./app").exits(0).stdout;
    assert_eq!(printed, format!("Normal WidgetReady Widget \u{fffd}{}…\0", "é".repeat(505)));
}

#[test]
#[ignore = "needs go"]
fn a_wrong_call_does_not_compile() {
    let sandbox = module("record");
    let cases = [
        ("e.EmitWidgetRaedy(r, nil)", "undefined"),
        ("e.EmitWidgetReady(r, nil, e.WidgetReadyParams{Name: 1})", "cannot use 1"),
        ("e.EmitWidgetReady(r, nil, e.WidgetReadyParams{\"by position\"})", "too few values"),
    ];
    for (call, complaint) in cases {
        write_main(&sandbox, "widget", &(printer_for("record") + call));
        go(&sandbox, "build -o out ./app").exits(1).says(complaint);
    }
}

#[test]
#[ignore = "needs go"]
fn it_works_from_go_generate() {
    let sandbox = module("record");
    std::fs::remove_dir_all(sandbox.path("gen")).unwrap();
    sandbox
        .write("gen/widget/doc.go", "package widget\n\n//go:generate evcat generate --only go\n");
    go(&sandbox, "generate ./...").exits(0);
    go(&sandbox, "doc ./gen/widget ReasonWidgetReady").exits(0).says("Every replica is serving");
}

#[test]
fn the_scan_sees_calls_of_generated_functions_and_not_the_functions() {
    for recorder in RECORDERS {
        let sandbox = module(recorder);
        let call = "e.EmitDBSyncFailed(r, nil, e.DBSyncFailedParams{Error: failure(\"x\")})";
        write_main(&sandbox, "glance", &(printer_for(recorder) + call));
        let report = json(&sandbox.run("evcat scan . --format json").exits(0).stdout);
        let site = serde_json::json!({
            "file": "app/main.go", "line": 7, "function": "main", "reason": "DBSyncFailed",
            "type": "Warning", "message": "db_sync job failed: {error}",
            "controllers": [], "kinds": [], "action": (recorder == "events").then_some("SyncDatabase"),
        });
        assert_eq!(report["sites"], serde_json::json!([site]));
        assert_eq!(report["unresolved"], serde_json::json!([]));
    }
}

#[test]
fn two_catalogs_cannot_be_one_package() {
    let sandbox = module("record");
    sandbox.edit("evcat.yaml", "gen/{name}/events.go", "gen/{name}.go");
    sandbox.run("evcat generate").exits(1).says("give each a folder");
}
