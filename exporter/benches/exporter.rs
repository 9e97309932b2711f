//! The exporter's memory and delay under all that a local API server can write.

#[path = "../tests/cluster/exporter.rs"]
mod exporter;

use std::ops::Range;
use std::process::ExitCode;
use std::time::Instant;

use evcat_test_support::cluster::Cluster;
use evcat_test_support::measure::{Targets, memory_mib, percentile};
use evcat_test_support::wait::eventually_equals;
use exporter::{Exporter, YAML_CATALOG, core_event};
use futures::StreamExt;
use kube::Client;
use kube::api::{DeleteParams, PostParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::Request;

const EVENTS: &str = "/api/v1/namespaces/default/events";
const WRITERS: usize = 32;

/// Creates one event for each number, about an object of its own.
async fn write(client: &Client, numbers: Range<u32>, deletes_again: bool) {
    let one = async |number| {
        let name = format!("object-{number}");
        let body = core_event(&name, "DBSyncFailed", 0).to_string().into_bytes();
        client
            .request_text(Request::new(EVENTS).create(&PostParams::default(), body).unwrap())
            .await
            .unwrap();
        if deletes_again {
            client
                .request_text(Request::new(EVENTS).delete(&name, &DeleteParams::default()).unwrap())
                .await
                .unwrap();
        }
    };
    futures::stream::iter(numbers).for_each_concurrent(WRITERS, one).await;
}

fn wait_for_count(exporter: &Exporter, count: u32) {
    let deadline = Instant::now() + std::time::Duration::from_mins(2);
    while exporter.metric("kube_event_count", "") != Some(count.into()) {
        assert!(Instant::now() < deadline, "the count never became {count}");
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let mut targets = Targets::default();
    let cluster = Cluster::start(&[]);
    let config = kube::Config::from_custom_kubeconfig(
        Kubeconfig::read_from(cluster.admin()).unwrap(),
        &KubeConfigOptions::default(),
    )
    .await;
    let client = Client::try_from(config.unwrap()).unwrap();
    let exporter = Exporter::start(&cluster, YAML_CATALOG);
    let memory = |exporter: &Exporter, field| memory_mib(exporter.server.id(), field);

    let mut resident = Vec::new();
    for round in 0..3 {
        write(&client, round * 15_000..(round + 1) * 15_000, true).await;
        wait_for_count(&exporter, (round + 1) * 15_000);
        resident.push(memory(&exporter, "VmRSS"));
    }
    println!("MiB after each 15,000 short-lived objects: {resident:.1?}");
    targets.at_most("MiB gained in the last 15,000", resident[2] - resident[1], 2.0);

    let start = Instant::now();
    write(&client, 45_000..145_000, false).await;
    let written = start.elapsed();
    wait_for_count(&exporter, 145_000);
    println!("the server wrote {:.0} events a second", 100_000.0 / written.as_secs_f64());
    targets.at_most(
        "seconds behind after the last write",
        start.elapsed().saturating_sub(written).as_secs_f64(),
        1.0,
    );

    let mut delays = Vec::new();
    for number in 145_000..145_500 {
        let start = Instant::now();
        write(&client, number..number + 1, false).await;
        wait_for_count(&exporter, number + 1);
        delays.push(start.elapsed());
    }
    targets.at_most(
        "ms from write to scraped at p99",
        percentile(&mut delays, 99).as_secs_f64() * 1000.0,
        100.0,
    );
    targets.at_most("peak MiB with 100,000 events watched", memory(&exporter, "VmHWM"), 64.0);

    let restarted = Exporter::start(&cluster, YAML_CATALOG);
    eventually_equals(|| restarted.metric("evcat_exporter_tracked_events", ""), &Some(100_500.0));
    targets.at_most("peak MiB with 100,000 events listed", memory(&restarted, "VmHWM"), 64.0);
    targets.verdict()
}
