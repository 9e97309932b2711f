//! Code that the scan does not read: other modules, `scan.wrappers`, and files that look like tests.

use evcat_test_support::program::run;
use serde_json::Value;

use crate::sandbox::{Sandbox, json};
use crate::scan::go_file;
use crate::source_drift::{READY, project};

const MANUALS_EXAMPLE: &str =
    "{function: notify.Warn, arguments: [_, reason, format], type: Warning}";

/// Scans `app`. Go's and Cargo's downloads are in `modules` and `cargo` beside it.
fn scan(sandbox: &Sandbox) -> Value {
    let mut command = sandbox.command("evcat scan app --format json");
    command.env("GOMODCACHE", sandbox.path("modules")).env("CARGO_HOME", sandbox.path("cargo"));
    json(&run(&mut command).exits(0).stdout)
}

/// The sites, and then the unresolved ones, each after its line.
fn found(sandbox: &Sandbox) -> Vec<String> {
    let report = scan(sandbox);
    let event = |site: &Value| {
        let [event_type, reason, message] =
            ["type", "reason", "message"].map(|key| site[key].as_str().unwrap());
        format!("{} {event_type} {reason}: {message}", site["line"])
    };
    let [sites, unresolved] = ["sites", "unresolved"].map(|key| report[key].as_array().unwrap());
    let unresolved = unresolved.iter().map(|site| format!("{} unresolved", site["line"]));
    sites.iter().map(event).chain(unresolved).collect()
}

/// A Go module in `app`. Its `body` starts on line 6.
fn go_module(import: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("app/go.mod", "module example.org/app\n\nrequire example.org/Kit v1.2.0\n");
    let code = go_file(body).replacen("\n\nimport", &format!("\nimport {import}\nimport"), 1);
    sandbox.write("app/widget.go", code);
    sandbox
}

fn declare(sandbox: &Sandbox, wrappers: &[&str]) {
    let wrappers = wrappers.join(", ");
    sandbox.write("evcat.yaml", format!("version: 1\nscan: {{wrappers: [{wrappers}]}}\n"));
}

/// Holds `wrappers` to the same result whether `notify` is of another module or of this one.
#[track_caller]
fn assert_declared(wrappers: &[&str], source: &str, body: &str, expected: &[&str]) {
    for module in ["example.org/Kit", "example.org/app"] {
        let sandbox = go_module(&format!("\"{module}/notify\""), body);
        if module.ends_with("app") {
            sandbox.write("app/notify/notify.go", format!("package notify\n\n{source}\n"));
        }
        declare(&sandbox, wrappers);
        assert_eq!(found(&sandbox), expected, "in {module}");
    }
}

#[test]
fn a_constant_comes_from_the_required_version_in_gos_module_cache() {
    let sandbox = go_module("\"example.org/Kit/why\"", r#"r.Event(o, "Normal", why.Done, "m")"#);
    assert_eq!(found(&sandbox), ["6 unresolved"]);
    let download = |version: &str, text: &str| {
        sandbox.write(
            &format!("modules/example.org/!kit@{version}/why/why.go"),
            format!("package why\n\nconst Done = \"{text}\"\n"),
        );
    };
    download("v1.3.0", "Newer");
    assert_eq!(found(&sandbox), ["6 unresolved"]);
    download("v1.2.0", "Required");
    assert_eq!(found(&sandbox), ["6 Normal Required: m"]);
    let replace = "replace example.org/Kit => example.org/Kit v1.3.0\nrequire";
    sandbox.edit("app/go.mod", "require", replace);
    assert_eq!(found(&sandbox), ["6 Normal Newer: m"]);
}

#[test]
fn a_constant_comes_from_the_locked_version_in_cargos_registry() {
    let code = r#"use kube::runtime::events::{Event, EventType, Recorder};
pub async fn sync(r: &Recorder, o: &Object) {
    r.publish(&Event { type_: EventType::Normal, reason: tool_kit::why::DONE.into(), note: Some("m".into()), action: "Tend".into(), secondary: None }, o).await;
}
"#;
    let sandbox = Sandbox::empty();
    sandbox
        .write("app/Cargo.toml", "[package]\nname = \"app\"\n[dependencies]\ntool-kit = \"1\"\n");
    sandbox.write("app/Cargo.lock", "[[package]]\nname = \"tool-kit\"\nversion = \"1.2.0\"\n");
    sandbox.write("app/src/lib.rs", code);
    assert_eq!(found(&sandbox), ["3 unresolved"]);
    let download = |version: &str, text: &str| {
        sandbox.write(
            &format!("cargo/registry/src/index/tool-kit-{version}/src/why.rs"),
            format!("pub const DONE: &str = \"{text}\";\n"),
        );
    };
    download("1.3.0", "Newer");
    assert_eq!(found(&sandbox), ["3 unresolved"]);
    download("1.2.0", "Locked");
    assert_eq!(found(&sandbox), ["3 Normal Locked: m"]);
}

#[test]
fn the_manuals_example_finds_events() {
    assert_declared(
        &[MANUALS_EXAMPLE],
        "func Warn(o any, reason, format string, values ...any) {}",
        "notify.Warn(o, \"Lost\", \"Lost %s\", name)\nnotify.Warn(o, \"Late\", \"Late\")",
        &["6 Warning Lost: Lost {name}", "7 Warning Late: Late"],
    );
}

#[test]
fn a_wrapper_that_the_scan_can_follow_gives_its_event_once_when_it_is_declared() {
    let source = r#"import "k8s.io/client-go/tools/record"
var recorder record.EventRecorder
func Warn(o any, reason, format string, values ...any) {
    recorder.Eventf(o, "Warning", reason, format, values...)
}"#;
    let body = r#"notify.Warn(o, "Lost", "Lost %s", name)"#;
    assert_declared(&[MANUALS_EXAMPLE], source, body, &["6 Warning Lost: Lost {name}"]);
}

#[test]
fn a_package_tells_a_function_from_its_namesakes_under_any_alias() {
    let sandbox = go_module(
        "(tell \"example.org/Kit/notify\"; \"example.org/Kit/log\")",
        "tell.Warn(o, \"Lost\", \"m\")\nlog.Warn(o, \"Logged\", \"m\")",
    );
    for name in ["notify.Warn", "example.org/Kit/notify.Warn"] {
        declare(&sandbox, &[&MANUALS_EXAMPLE.replace("notify.Warn", name)]);
        assert_eq!(found(&sandbox), ["6 Warning Lost: m"], "{name}");
    }
}

#[test]
fn a_type_tells_a_method_from_its_namesakes() {
    assert_declared(
        &["{function: notify.Sender.Send, arguments: [object, reason, message], type: Normal}"],
        "type Sender struct{}\nfunc (s *Sender) Send(o any, reason, text string) {}\n\
         type Mailer struct{}\nfunc (m *Mailer) Send(o any, subject, text string) {}",
        "}\nfunc tell(s *notify.Sender, m *notify.Mailer, o any) {\n\
         s.Send(o, \"Sent\", \"m\")\nm.Send(o, \"Mailed\", \"m\")",
        &["8 Normal Sent: m"],
    );
}

#[test]
fn any_number_of_arguments_may_trail() {
    assert_declared(
        &[r#"{function: notify.Say, arguments: [type, reason, message, "..."]}"#],
        "func Say(kind, reason, text string, options ...any) {}",
        "notify.Say(\"Normal\", \"Bare\", \"m\")\nnotify.Say(\"Warning\", \"Trailed\", \"m\", o, 1, name)",
        &["6 Normal Bare: m", "7 Warning Trailed: m"],
    );
}

#[test]
fn a_struct_may_hold_the_event() {
    assert_declared(
        &[
            "{function: notify.Post, arguments: [object, event], event: notify.Notice}",
            "{struct: notify.Notice, fields: {type: Level, reason: Why, message: Text}}",
        ],
        "type Notice struct{ Level, Why, Text string }\nfunc Post(o any, notice Notice) {}",
        r#"notify.Post(o, notify.Notice{Level: "Warning", Why: "Posted", Text: "m"})"#,
        &["6 Warning Posted: m"],
    );
}

#[test]
fn the_constants_of_a_package_may_be_declared() {
    let body = r#"r.Event(o, "Normal", notify.Done, "m")"#;
    assert_eq!(found(&go_module("\"example.org/Kit/notify\"", body)), ["6 unresolved"]);
    assert_declared(
        &["{package: notify, constants: {Done: Finished}}"],
        r#"const Done = "Finished""#,
        body,
        &["6 Normal Finished: m"],
    );
}

#[test]
fn a_wrapper_that_matches_no_call_is_noted() {
    let sandbox = project(READY);
    sandbox.edit("evcat.yaml", "scan:\n", &format!("scan:\n  wrappers: [{MANUALS_EXAMPLE}]\n"));
    sandbox.run("evcat check").exits(0);
    assert_eq!(sandbox.findings("evcat check"), ["idle-wrapper 4:25"]);
    let call = r#"notify.Warn(o, "WidgetReady", "Widget %s is ready", name)"#;
    sandbox.edit("src/widget.go", READY, call);
    sandbox.edit("src/widget.go", "\n\nimport", "\nimport \"example.org/notify\"\nimport");
    sandbox.edit("evcat.yaml", "Warning", "Normal");
    assert_eq!(sandbox.findings("evcat check"), Vec::<String>::new());
}

#[test]
fn a_file_that_imports_testing_is_read_and_one_that_is_named_like_a_test_is_listed() {
    let sandbox = go_module("\"testing\"", r#"r.Event(o, "Normal", "Shipped", "m")"#);
    sandbox.write("app/mock_clock.go", "package widget\n\nfunc now() int { return 0 }\n");
    sandbox.write("app/widget_test.go", go_file(r#"r.Event(o, "Normal", "Tested", "m")"#));
    sandbox.write("app/testing/steps.go", go_file(r#"r.Event(o, "Normal", "Doubtful", "m")"#));
    assert_eq!(found(&sandbox), ["6 Normal Shipped: m"]);
    let report = scan(&sandbox);
    let left_out = report["left_out"].as_array().unwrap().iter();
    let places: Vec<_> = left_out
        .map(|file| format!("{}:{}", file["file"].as_str().unwrap(), file["line"]))
        .collect();
    assert_eq!(places, ["app/testing/steps.go:6"]);
}
