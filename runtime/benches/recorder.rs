//! evcat's recorder beside kube-rs's, against the same API server.

#[path = "../tests/cluster/rig.rs"]
#[expect(dead_code, reason = "no faults are injected here")]
mod rig;
#[path = "../tests/fixtures/sample.rs"]
mod sample;

use std::process::{self, ExitCode};
use std::time::{Duration, Instant};

use evcat_runtime::Recorder;
use evcat_test_support::cluster::Cluster;
use evcat_test_support::measure::{Targets, memory_mib, percentile};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::runtime::events as peer;
use kube::{Client, Resource};
use sample::{Event, Reason};

const PATIENCE: Duration = Duration::from_mins(2);

/// Both recorders, each with its own namespace and count of requests.
struct Pair {
    ours: Recorder<Reason>,
    theirs: peer::Recorder,
    requests: [rig::Requests; 2],
    namespaces: [String; 2],
}

impl Pair {
    fn new(cluster: &Cluster, client: &Client, name: &str) -> Self {
        let namespaces = ["evcat", "kube"].map(|who| format!("{name}-{who}"));
        for namespace in &namespaces {
            cluster.kubectl(&format!("create namespace {namespace}"));
        }
        let [(ours, our_requests), (theirs, their_requests)] =
            [(); 2].map(|()| rig::spoiled(client.clone(), &[]));
        Self {
            ours: Recorder::new(ours),
            theirs: peer::Recorder::new(theirs, "sample-controller".into()),
            requests: [our_requests, their_requests],
            namespaces,
        }
    }

    /// Gives each recorder all the `(object, message)` pairs. Returns how long each call took.
    async fn emit(&self, events: &[(String, String)]) -> [Vec<Duration>; 2] {
        let objects = |side: usize| -> Vec<ConfigMap> {
            events.iter().map(|(name, _)| rig::object(&self.namespaces[side], name)).collect()
        };
        let mut waits = [Vec::new(), Vec::new()];
        for (object, (_, text)) in objects(0).iter().zip(events) {
            let start = Instant::now();
            self.ours.emit(object, Event::Synced { text });
            waits[0].push(start.elapsed());
        }
        for (object, (_, text)) in objects(1).iter().zip(events) {
            let start = Instant::now();
            let event = peer::Event {
                type_: peer::EventType::Normal,
                reason: "Synced".into(),
                note: Some(text.clone()),
                action: "Reconcile".into(),
                secondary: None,
            };
            self.theirs.publish(&event, &object.object_ref(&())).await.ok();
            waits[1].push(start.elapsed());
        }
        waits
    }

    /// For each recorder, the stored events and the sum of their counts.
    async fn stored(&self, cluster: &Cluster) -> [(f64, f64); 2] {
        self.ours.flush(PATIENCE).await.unwrap();
        self.namespaces.each_ref().map(|namespace| {
            let events = cluster.get(&format!("-n {namespace} events"));
            let counts = events["items"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|e| e["series"]["count"].as_f64().unwrap_or(1.0));
            counts.fold((0.0, 0.0), |(events, total), count| (events + 1.0, total + count))
        })
    }
}

fn memory(client: Client, targets: &mut Targets) {
    let recorder = Recorder::<Reason>::new(client);
    let idle = memory_mib(process::id(), "VmRSS");
    let long = "x".repeat(2000);
    for n in 0..1_000_000 {
        let object = rig::object("default", &format!("object-{}", n % 100_000));
        recorder.emit(&object, Event::SyncFailed { error: &format_args!("{n} {long}") });
    }
    targets.at_most(
        "MiB over idle after a million emits",
        memory_mib(process::id(), "VmHWM") - idle,
        64.0,
    );
}

#[tokio::main]
async fn main() -> ExitCode {
    let mut targets = Targets::default();
    // On a server of its own, which its backlog would otherwise keep busy.
    let scratch = Cluster::start(&[]);
    memory(rig::client(&scratch.admin()).await, &mut targets);
    drop(scratch);

    let mut cluster = Cluster::start(&[]);
    let client = rig::client(&cluster.admin()).await;

    let pair = Pair::new(&cluster, &client, "repeats");
    let repeats: Vec<_> =
        (0..10_000).map(|n| (format!("object-{}", n % 100), "the same".to_owned())).collect();
    let [ours, theirs] = pair.emit(&repeats).await.map(|mut waits| percentile(&mut waits, 99));
    let stored = pair.stored(&cluster).await;
    let requests = pair
        .requests
        .each_ref()
        .map(|log| f64::from(u32::try_from(log.lock().unwrap().len()).unwrap()));
    println!(
        "[evcat, kube-rs]: p99 wait {:?}, requests {requests:?}, (events, total) {stored:?}",
        [ours, theirs]
    );
    targets.at_least("times less waiting at p99", theirs.div_duration_f64(ours), 1000.0);
    targets.at_least("times fewer requests", requests[1] / requests[0], 20.0);
    targets.at_most("error in the total count", (stored[0].1 - 10_000.0).abs(), 0.0);

    let pair = Pair::new(&cluster, &client, "distinct");
    pair.emit(&(0..40).map(|n| ("object".to_owned(), format!("message {n}"))).collect::<Vec<_>>())
        .await;
    let [(ours, _), (theirs, _)] = pair.stored(&cluster).await;
    println!("[evcat, kube-rs]: of 40 distinct messages, {:?} arrive", [ours, theirs]);
    targets.at_least("distinct messages that arrive", ours, 40.0);

    let pair = Pair::new(&cluster, &client, "outage");
    cluster.stop_api_server();
    let mut ticks = tokio::time::interval(Duration::from_millis(100));
    for n in 0..300 {
        ticks.tick().await;
        pair.emit(&[(format!("object-{n}"), "during the outage".to_owned())]).await;
    }
    cluster.start_api_server();
    let lost = pair.stored(&cluster).await.map(|(_, total)| 300.0 - total);
    println!("[evcat, kube-rs]: of 300 events in a 30 s outage, {lost:?} are lost");
    targets.at_most("events lost in the outage", lost[0], 0.0);
    targets.verdict()
}
