//! What arrives when things go wrong.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use evcat_runtime::{Config, Error, Recorder};
use evcat_test_support::cluster::Cluster;
use evcat_test_support::wait::eventually_equals;

use crate::PATIENCE;
use crate::rig::{Fault, client, object, spoiled};
use crate::sample::{Event, Reason};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs etcd and kube-apiserver"]
async fn an_outage_loses_nothing_unless_the_queue_is_full() {
    let mut cluster = Cluster::start(&[]);
    let mut config = Config::default();
    config.capacity = 3;
    let recorder = Recorder::<Reason>::with_config(client(&cluster.admin()).await, config);
    let widget = object("default", "widget");
    recorder.publish(&widget, Event::SyncFailed { error: &"early" }).await.unwrap();

    cluster.stop_api_server();
    recorder.emit(&widget, Event::SyncFailed { error: &"early" });
    recorder.emit(&widget, Event::SyncFailed { error: &"late" });
    recorder.emit(&widget, Event::SyncFailed { error: &"last" });
    assert_eq!(recorder.publish(&widget, Event::Deleted).await, Err(Error::QueueFull));
    assert_eq!(recorder.flush(Duration::from_secs(1)).await, Err(Error::TimedOut));

    cluster.start_api_server();
    recorder.flush(PATIENCE).await.unwrap();
    assert_eq!(
        cluster.events("default", "widget"),
        [
            "Warning SyncFailed x1: failed: last",
            "Warning SyncFailed x1: failed: late",
            "Warning SyncFailed x2: failed: early"
        ]
    );
    assert!(
        recorder
            .metrics()
            .to_string()
            .contains(r#"dropped_total{cause="queue_full",type="Normal"} 1"#)
    );
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs etcd and kube-apiserver"]
async fn lost_replies_throttling_and_expiry_lose_and_double_nothing() {
    let cluster = Cluster::start(&["--event-ttl=8s"]);
    let real = client(&cluster.admin()).await;

    let (throttled, requests) = spoiled(real.clone(), &[Fault::Throttled]);
    Recorder::<Reason>::new(throttled)
        .publish(&object("default", "throttled"), Event::Deleted)
        .await
        .unwrap();
    assert_eq!(cluster.events("default", "throttled"), ["Normal Deleted x1: Gone"]);
    let times = requests.lock().unwrap().clone();
    assert!(times[1] - times[0] >= Duration::from_secs(2), "Retry-After was not honoured");

    let (lossy, requests) = spoiled(real, &[Fault::LostReply]);
    let (recorder, widget) = (Recorder::<Reason>::new(lossy), object("default", "widget"));
    recorder.publish(&widget, Event::Deleted).await.unwrap();
    assert_eq!(cluster.events("default", "widget"), ["Normal Deleted x1: Gone"]);
    assert_eq!(requests.lock().unwrap().len(), 3, "a create, a conflict and a patch");

    eventually_equals(|| cluster.events("default", "widget"), &[""; 0]);
    recorder.emit(&widget, Event::Deleted);
    drop(recorder);
    eventually_equals(|| cluster.events("default", "widget"), &["Normal Deleted x2: Gone"]);
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
#[ignore = "needs etcd and kube-apiserver"]
async fn what_can_never_be_written_is_logged_once_and_dropped() {
    let log = Log::default();
    let writer = log.clone();
    let _logging = tracing::subscriber::set_default(
        tracing_subscriber::fmt().with_writer(move || writer.clone()).finish(),
    );
    let cluster = Cluster::start(&[]);
    cluster.kubectl("create serviceaccount powerless");
    cluster.kubectl("create namespace ending");
    cluster.kubectl("delete namespace ending --wait=false");

    let powerless =
        Recorder::<Reason>::new(client(&cluster.service_account("default", "powerless")).await);
    powerless.emit(&object("default", "one"), Event::Deleted);
    powerless.emit(&object("default", "two"), Event::Deleted);
    assert!(matches!(powerless.flush(PATIENCE).await, Err(Error::Forbidden(_))));
    assert!(
        powerless
            .metrics()
            .to_string()
            .contains(r#"dropped_total{cause="forbidden",type="Normal"} 2"#)
    );

    let admin = Recorder::<Reason>::new(client(&cluster.admin()).await);
    for namespace in ["ending", "ending", "absent"] {
        let result = admin.publish(&object(namespace, "one"), Event::Deleted).await;
        assert_eq!(result, Err(Error::NamespaceGone(namespace.to_owned())));
    }
    let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    assert_eq!(log.matches("grant `create` and `patch` on `events`").count(), 1, "{log}");
    assert_eq!(log.matches("the namespace ending is terminating").count(), 1, "{log}");
}
