//! `evcat audit` beside `jq length`, on a list of 100,000 events as kubectl prints it.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::{Command, ExitCode};

use evcat_test_support::measure::{Targets, cost, typical};
use serde_json::json;

fn main() -> ExitCode {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("events.json");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    for n in 0..100_000 {
        let (time, uid) = ("2026-01-01T00:00:00Z", format!("{n:036}"));
        let event = json!({
            "apiVersion": "v1", "kind": "Event", "count": 1, "eventTime": null, "firstTimestamp": time, "lastTimestamp": time,
            "involvedObject": {"apiVersion": "glance.example.org/v1alpha1", "kind": "Glance", "name": format!("glance-{n}"), "namespace": "default", "uid": uid},
            "message": format!("Expand job glance-{n}-db-expand failed: Job has reached the specified backoff limit"),
            "metadata": {"creationTimestamp": time, "name": format!("glance-{n}.1"), "namespace": "default", "resourceVersion": n.to_string(), "uid": uid},
            "reason": "ExpandFailed", "reportingComponent": "glance-controller", "reportingInstance": "",
            "source": {"component": "glance-controller"}, "type": "Warning",
        });
        let lead =
            if n == 0 { "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [" } else { "," };
        write!(
            file,
            "{lead}{}",
            format!("\n{event:#}").replace("  ", "    ").replace('\n', "\n        ")
        )
        .unwrap();
    }
    writeln!(file, "]}}").and_then(|()| file.flush()).unwrap();

    let (mut audits, mut jqs) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        audits.push(cost(Command::new(env!("CARGO_BIN_EXE_evcat")).arg("audit").arg(&path)));
        jqs.push(cost(Command::new("jq").arg("length").arg(&path)));
    }
    let (audit, jq) = (typical(&audits), typical(&jqs));
    println!("audit {:.2?}, jq {:.2?} and {:.0} MiB", audit.time, jq.time, jq.peak_mib);
    let mut targets = Targets::default();
    targets.at_most("times jq's time", audit.time.div_duration_f64(jq.time), 1.0);
    targets.at_most("MiB", audit.peak_mib, 50.0);
    targets.verdict()
}
