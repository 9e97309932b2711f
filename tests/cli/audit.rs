//! `evcat audit`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn core(event_type: &str, reason: &str, kind: &str, message: &str) -> Value {
    json!({
        "kind": "Event", "metadata": {"namespace": "ns", "name": "e"}, "type": event_type, "reason": reason, "message": message,
        "involvedObject": {"kind": kind}, "source": {"component": "example.org/widget"}, "reportingComponent": "", "eventTime": null,
    })
}

/// The codes of what `events` gives, less the reasons never seen.
fn audit(input: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::with_fixture("everything");
    sandbox.write("events.json", input);
    let codes = sandbox
        .findings("evcat audit events.json")
        .into_iter()
        .map(|found| found.split(' ').next().unwrap().to_owned());
    codes.filter(|code| code != "unseen-reason").collect()
}

#[test]
fn each_kind_of_drift_is_found_and_sound_events_pass() {
    let rollout = |message: &str| core("Warning", "RolloutFailed", "Widget", message);
    let cut = format!("Rollout of {}…", "x".repeat(1010));
    let mut foreign = core("Warning", "Other", "Pod", "");
    foreign["source"]["component"] = "kubelet".into();
    for (event, expected) in [
        (rollout("Rollout of a after b failed after 3 attempts: x\ny"), None),
        (rollout("(combined from similar events): Rollout of a failed after 3 attempts: x"), None),
        (rollout(&cut), None),
        (foreign, None),
        (rollout("Rollout of a…"), Some("wrong-message")),
        (rollout("Rollout of a failed after many attempts: x"), Some("wrong-message")),
        (core("Warning", "Synced", "Widget", "Synced"), Some("wrong-type")),
        (core("Normal", "Synced", "WidgetStore", "Synced"), Some("wrong-kind")),
        (core("Normal", "Updated Route", "Widget", "anything"), Some("deprecated-reason")),
        (core("Warning", "SchemaDrifted", "Widget", "Drift"), Some("uncatalogued-reason")),
    ] {
        assert_eq!(audit(event.to_string()), Vec::from_iter(expected), "{event}");
    }
}

#[test]
fn every_form_of_input_gives_the_same_result() {
    let (good, bad) = (
        core("Normal", "Synced", "Widget", "Synced"),
        core("Warning", "Synced", "Widget", "Synced"),
    );
    let new = json!({"regarding": {"kind": "Widget"}, "type": "Warning", "reason": "Synced", "note": "Synced", "reportingController": "example.org/widget"});
    let list = format!(
        "{:#}",
        json!({"items": [good, bad, bad], "kind": "List", "metadata": {"resourceVersion": ""}})
    );
    for input in [
        list.clone().into_bytes(),
        format!("\u{FEFF}{}", list.replace('\n', "\r\n")).into(),
        format!("\u{FEFF}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{good:#}\n{bad:#}\n").into(),
        format!(
            "{}{}",
            json!({"type": "ADDED", "object": good}),
            json!({"type": "MODIFIED", "object": bad})
        )
        .into(),
        json!({"kind": "EventList", "items": [new]}).to_string().into(),
    ] {
        assert_eq!(audit(input), ["wrong-type"]);
    }
}

#[test]
fn unseen_reasons_inform_and_bad_input_gets_its_position() {
    let sandbox = Sandbox::with_fixture("everything");
    for (input, status, expected) in [
        ("{\"items\": []}", 0, "note: no event has the reason `Synced`"),
        ("", 2, "events.json:1:1: the input is empty"),
        ("{\"items\": [\n  {\"reason\": 5}]}", 2, "events.json:2:"),
        ("{\"items\": [{\"kind\": \"Pod\"}]}", 2, "this is a Pod, not an Event"),
        ("LAST SEEN   TYPE", 2, "kubectl get events -o json"),
    ] {
        sandbox.write("events.json", input);
        sandbox.run("evcat audit events.json").exits(status).says(expected);
    }
}

#[test]
fn a_watch_is_reported_on_before_it_ends() {
    let sandbox = Sandbox::with_fixture("everything");
    let mut audit = sandbox
        .command("evcat audit")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = audit.stdin.take().unwrap();
    writeln!(input, "{}", core("Normal", "Surprise", "Widget", "")).unwrap();
    let first = BufReader::new(audit.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("error[uncatalogued-reason]"), "{first}");
    drop(input);
    assert_eq!(audit.wait().unwrap().code(), Some(1));
}
