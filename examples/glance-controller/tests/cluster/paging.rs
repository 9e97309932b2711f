//! From a failed Job to a notification, through the real Prometheus and Alertmanager.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};

use evcat_test_support::program::run;
use evcat_test_support::server::{Server, free_address, http_get, workspace_program};
use evcat_test_support::wait::{eventually, eventually_equals};
use serde_json::{Value, json};

use crate::stage::Stage;

const CATALOG: &str = "../../catalog/glance.yaml";
const HAND_WRITTEN: &str =
    r#"increase(kube_event_count{reason="DBSyncFailed",involved_object_kind="Glance"}[5m]) > 0"#;

/// Each as `receiver alert reason namespace/object`.
type Notifications = Arc<Mutex<BTreeSet<String>>>;

fn webhook() -> (String, Notifications) {
    let (listener, received) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Notifications::default());
    let (url, sink) =
        (format!("http://{}/", listener.local_addr().unwrap()), Arc::clone(&received));
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            reader.by_ref().lines().map_while(Result::ok).find(String::is_empty);
            let body: Value =
                serde_json::Deserializer::from_reader(reader).into_iter().next().unwrap().unwrap();
            for alert in body["alerts"].as_array().unwrap() {
                let [name, reason, namespace, object] =
                    ["alertname", "reason", "involved_object_namespace", "involved_object_name"]
                        .map(|label| alert["labels"][label].as_str().unwrap_or(""));
                let route = body["receiver"].as_str().unwrap();
                sink.lock()
                    .unwrap()
                    .insert(format!("{route} {name} {reason} {namespace}/{object}"));
            }
            (&stream)
                .write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
                .unwrap();
        }
    });
    (url, received)
}

/// A Prometheus that scrapes one target, and its Alertmanager, both set up by evcat.
struct Pipeline {
    _servers: [Server; 2],
    _dir: tempfile::TempDir,
    prometheus: String,
    alertmanager: String,
    received: Notifications,
}

impl Pipeline {
    fn start(target: &str) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let write = |name: &str, content: Value| {
            fs::write(dir.path().join(name), content.to_string()).unwrap();
        };
        let ((url, received), prometheus, alertmanager) =
            (webhook(), free_address(), free_address());
        let routes = json!({"path": "routes.yaml", "receivers": {"default": {"webhook_configs": [{"url": url}]}}});
        write(
            "evcat.yaml",
            json!({"version": 1, "outputs": {"rules": "rules.yaml", "alertmanager": routes}}),
        );
        run(Command::new(workspace_program("evcat"))
            .args(["generate", CATALOG, "--project"])
            .arg(dir.path().join("evcat.yaml")))
        .exits(0);
        write(
            "by-hand.yaml",
            json!({"groups": [{"name": "by-hand", "rules": [{"alert": "ByHand", "expr": HAND_WRITTEN}]}]}),
        );
        write(
            "prometheus.yaml",
            json!({
                "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
                "rule_files": ["rules.yaml", "by-hand.yaml"],
                "scrape_configs": [{"job_name": "events", "static_configs": [{"targets": [target]}]}],
                "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager]}]}]},
            }),
        );
        let start = |program: &str, address: &str, flags: &str| {
            Server::start(
                Command::new(program)
                    .current_dir(&dir)
                    .arg(format!("--web.listen-address={address}"))
                    .args(flags.split(' ')),
            )
        };
        let servers = [
            start(
                "alertmanager",
                &alertmanager,
                "--config.file=routes.yaml --storage.path=silences --cluster.listen-address=",
            ),
            start(
                "prometheus",
                &prometheus,
                "--config.file=prometheus.yaml --storage.tsdb.path=data",
            ),
        ];
        Self { _servers: servers, _dir: dir, prometheus, alertmanager, received }
    }

    fn wait_until_scraping(&self) {
        let holds = |address, path, text: &str| {
            http_get(address, path)
                .and_then(|body| if body.contains(text) { Ok(()) } else { Err(body) })
        };
        eventually(|| {
            holds(&self.prometheus, "/api/v1/query?query=kube_event_count", "DBSyncFailed")
        });
        eventually(|| holds(&self.prometheus, "/api/v1/alertmanagers", &self.alertmanager));
        eventually(|| holds(&self.alertmanager, "/-/ready", "OK"));
    }

    fn inhibited(&self) -> Vec<Value> {
        let alerts: Vec<Value> = serde_json::from_str(
            &http_get(&self.alertmanager, "/api/v2/alerts?active=false").unwrap(),
        )
        .unwrap();
        alerts
            .iter()
            .map(|alert| {
                json!([alert["labels"]["alertname"], alert["labels"]["involved_object_namespace"]])
            })
            .collect()
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver, Prometheus and Alertmanager"]
fn one_failure_pages_from_the_controllers_metrics_and_from_the_exporters() {
    let stage = Stage::start();
    let address = free_address();
    let mut command = Command::new(workspace_program("evcat-exporter"));
    let _exporter = Server::start(command.env("KUBECONFIG", stage.cluster.admin()).args([
        "--catalog",
        CATALOG,
        "--listen",
        &address,
    ]));
    let pipelines = [Pipeline::start(&stage.address), Pipeline::start(&address)];
    let [sync, purge, upgrade] =
        ["sync", "purge", "upgrade"].map(|namespace| stage.install(namespace));
    upgrade.become_ready();
    upgrade.set_release("2026.1");
    eventually(|| http_get(&address, "/readyz"));
    pipelines.iter().for_each(Pipeline::wait_until_scraping);

    sync.end_job("sync", Some("refused"));
    sync.run_purge(1, Some("refused"));
    purge.run_purge(1, Some("full"));
    upgrade.end_job("expand", Some("lock timeout"));
    let expected = [
        "critical GlanceDBSyncFailed DBSyncFailed sync/glance",
        "critical GlanceUpgradePhaseFailed ExpandFailed upgrade/glance",
        "default ByHand DBSyncFailed /",
        "warning GlanceDBPurgeFailed DBPurgeJobFailed purge/glance",
    ];
    for pipeline in &pipelines {
        eventually_equals(|| Vec::from_iter(pipeline.received.lock().unwrap().clone()), &expected);
        // The critical alert holds back the warning of its own object, and no other.
        eventually_equals(|| pipeline.inhibited(), &[json!(["GlanceDBPurgeFailed", "sync"])]);
    }

    let events = tempfile::NamedTempFile::new().unwrap();
    for api in ["events", "events.events.k8s.io"] {
        fs::write(&events, stage.cluster.kubectl(&format!("get {api} -A -o json"))).unwrap();
        let audit = run(Command::new(workspace_program("evcat"))
            .args(["audit", "--catalog", CATALOG])
            .arg(events.path()));
        audit.exits(0).says("audited 6 events");
    }
}
