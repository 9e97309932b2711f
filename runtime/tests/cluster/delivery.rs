//! What arrives when nothing goes wrong.

use evcat_runtime::{Config, EventApi, Recorder};
use evcat_test_support::cluster::Cluster;
use evcat_test_support::wait::eventually_equals;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::api::rbac::v1::ClusterRole;
use kube::Api;
use kube::api::ObjectMeta;

use crate::PATIENCE;
use crate::rig::{client, object};
use crate::sample::{Event, Reason};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs etcd and kube-apiserver"]
async fn events_arrive_whole_through_either_api() {
    let cluster = Cluster::start(&[]);
    for (api, namespace) in [(EventApi::Events, "new"), (EventApi::Core, "core")] {
        cluster.kubectl(&format!("create namespace {namespace}"));
        let mut config = Config::default();
        config.api = api;
        config.instance = Some("é".repeat(100));
        let client = client(&cluster.admin()).await;
        let recorder = Recorder::<Reason>::with_config(client.clone(), config);

        cluster.kubectl(&format!("-n {namespace} create configmap real"));
        let real = Api::<ConfigMap>::namespaced(client, namespace).get("real").await.unwrap();
        repeats_are_counted_and_kubectl_finds_them(&cluster, &recorder, &real, namespace).await;
        any_name_and_message_is_valid(&cluster, &recorder, namespace).await;
    }
    assert_eq!(cluster.events("default", "system:odd"), ["Normal Synced x1: cluster-scoped"; 2]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs etcd and kube-apiserver"]
async fn a_recorder_reports_as_the_controller_that_it_is_told() {
    let cluster = Cluster::start(&[]);
    for (api, name) in [(EventApi::Events, "new"), (EventApi::Core, "core")] {
        let mut config = Config::default();
        config.api = api;
        config.controller = Some(name.to_owned());
        let recorder = Recorder::<Reason>::with_config(client(&cluster.admin()).await, config);
        recorder.publish(&object("default", name), Event::Synced { text: name }).await.unwrap();

        let shown = cluster
            .kubectl(&format!("-n default get events --field-selector reportingComponent={name}"));
        assert_eq!(shown.matches("Synced").count(), 1, "{shown}");
        let metrics = recorder.metrics().to_string();
        let line = format!(
            r#"kube_event_count{{reporting_controller="{name}",involved_object_kind="ConfigMap",reason="Synced",type="Normal"}} 1"#
        );
        assert!(metrics.contains(&line) && !metrics.contains("sample-controller"), "{metrics}");
    }
}

async fn repeats_are_counted_and_kubectl_finds_them(
    cluster: &Cluster,
    recorder: &Recorder<Reason>,
    real: &ConfigMap,
    namespace: &str,
) {
    recorder.publish(real, Event::SyncFailed { error: &"a" }).await.unwrap();
    for error in ["a"; 499].into_iter().chain(["b"]) {
        recorder.emit(real, Event::SyncFailed { error: &error });
    }
    let expected = ["Warning SyncFailed x1: failed: b", "Warning SyncFailed x500: failed: a"];
    eventually_equals(|| cluster.events(namespace, "real"), &expected);
    for command in [
        "describe configmap real",
        "events --for configmap/real",
        "get events --field-selector reason=SyncFailed",
        "get events --field-selector type=Warning,reportingComponent=sample-controller",
    ] {
        let shown = cluster.kubectl(&format!("-n {namespace} {command}"));
        assert!(shown.contains("failed: a") && shown.contains("failed: b"), "{command}: {shown}");
    }
}

async fn any_name_and_message_is_valid(
    cluster: &Cluster,
    recorder: &Recorder<Reason>,
    namespace: &str,
) {
    for name in [
        "a".repeat(253),
        format!("{}.b", "a".repeat(199)),
        "A_b:c..d-".to_owned(),
        "日本".to_owned(),
    ] {
        recorder
            .publish(&object(namespace, &name), Event::Synced { text: &"é".repeat(5000) })
            .await
            .unwrap();
        assert_eq!(
            cluster.events(namespace, &name),
            [format!("Normal Synced x1: {}…", "é".repeat(510))]
        );
    }
    recorder.publish(&object(namespace, "empty"), Event::Synced { text: "" }).await.unwrap();
    let metadata = ObjectMeta { name: Some("system:odd".to_owned()), ..ObjectMeta::default() };
    recorder.emit(
        &ClusterRole { metadata, ..ClusterRole::default() },
        Event::Synced { text: "cluster-scoped" },
    );

    recorder.emit(
        &Secret { metadata: object(namespace, "wrong").metadata, ..Secret::default() },
        Event::Deleted,
    );
    for n in 0..1000 {
        recorder.emit(&object(namespace, "flood"), Event::Synced { text: &n.to_string() });
    }
    recorder.flush(PATIENCE).await.unwrap();
    assert_eq!(cluster.events(namespace, "wrong"), ["Normal Deleted x1: Gone"]);
    let flood = cluster.events(namespace, "flood");
    assert_eq!(
        (flood.len(), &*flood[50]),
        (51, "Normal Synced x950: (combined from similar events): 50")
    );

    let metrics = recorder.metrics().to_string();
    for line in [
        r#"evcat_events_wrong_kind_total{involved_object_kind="Secret",reason="Deleted"} 1"#,
        r#"kube_event_count{reporting_controller="sample-controller",involved_object_kind="ConfigMap",reason="Deleted",type="Normal"} 0"#,
        r#"kube_event_count{reporting_controller="sample-controller",involved_object_kind="ConfigMap",reason="SyncFailed",type="Warning"} 501"#,
    ] {
        assert!(metrics.lines().any(|served| served == line), "no {line} in {metrics}");
    }
}
