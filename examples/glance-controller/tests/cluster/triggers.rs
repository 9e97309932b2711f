//! Every reason from its real trigger, and every silence.
//!
//! Each scene ends by naming all events of its object with their counts, so anything emitted while a
//! Job ran, on a poll, or for a purge that went well would fail it.

use std::collections::BTreeSet;

use evcat_test_support::wait::{eventually, eventually_equals};
use serde_json::json;

use crate::events::Reason;
use crate::stage::{Install, Stage};

const SYNCED: &str = "Normal DatabaseSynced x1: Database schema is up to date";
const FINALIZED: &str = "Normal DatabaseFinalized x1: MariaDB Database, User, and Grant marked for deletion; releasing finalizer";
const BAD_FORM: &str = "expected YYYY.N, where N is 1 or 2";

#[test]
#[ignore = "needs etcd and kube-apiserver"]
fn every_reason_fires_once_from_its_trigger_and_nothing_else_does() {
    let mut stage = Stage::start();
    stage.install_mariadb_crds();
    upgrade_with_failures(&stage.install("upgrade"));
    rejected_releases(&stage.install("rejected"));
    backends_and_config(&stage.install("config"));
    purges(&stage.install("purge"));
    deletions(&stage);
    deferred_metrics(&stage);

    // The objects are left failing in many ways, which a new process must not report again.
    stage.install("failing").end_job("sync", Some("refused"));
    eventually_equals(
        || stage.cluster.events("failing", "glance"),
        &["Warning DBSyncFailed x1: db_sync job failed: refused"],
    );
    stage.restart_controller();
    eventually(|| {
        (stage.metric("glance_reconciles_total", "") >= 24.0)
            .then_some(())
            .ok_or("too few polls".into())
    });
    assert_eq!(stage.metric("kube_event_count", "").to_string(), "0");
    assert_eq!(stage.metric("glance_jobs_total", "").to_string(), "0");

    let stored = stage
        .cluster
        .get("events --all-namespaces --field-selector reportingComponent=glance-controller");
    let stored = stored["items"].as_array().unwrap();
    assert!(stored.iter().all(|event| event["involvedObject"]["kind"] == "Glance"));
    let seen: BTreeSet<Reason> =
        stored.iter().map(|event| event["reason"].as_str().unwrap().parse().unwrap()).collect();
    assert_eq!(Vec::from_iter(seen), Reason::ALL);

    let recipes = include_str!("../../../../generated/glance/events.md")
        .lines()
        .filter_map(|line| line.strip_prefix("kubectl get "));
    let found: Vec<_> = recipes
        .map(|recipe| stage.cluster.get(&recipe.replace(" -w", " -A"))["items"][0].is_object())
        .collect();
    assert_eq!(found, [true; 4]);
}

/// Fails the Job of a phase, then has it run again and succeed.
fn fail_and_retry(install: &Install<'_>, job: &str) {
    install.end_job(job, Some("lock timeout"));
    install.wait_for_event(&if job == "sync" {
        "DBSyncFailed".to_owned()
    } else {
        format!("{job} failed")
    });
    install.kubectl(&format!("delete job glance-db-{job}"));
    install.end_job(job, None);
}

fn upgrade_with_failures(install: &Install<'_>) {
    fail_and_retry(install, "sync");
    install.roll_out("2025.2");
    install.set_release("2026.1");
    fail_and_retry(install, "expand");
    fail_and_retry(install, "migrate");
    install.roll_out("2026.1");
    fail_and_retry(install, "contract");
    install.wait_for("glance glance", |glance| glance["status"]["installedRelease"] == "2026.1");
    install.wait_for_condition("glance glance", "Ready=True Ready");
    install.expect_events(&[
        "Warning DBSyncFailed x1: db_sync job failed: lock timeout",
        SYNCED,
        "Normal UpgradeInitiated x1: Upgrade initiated: 2025.2 → 2026.1",
        "Warning ExpandFailed x1: Expand job glance-db-expand failed: lock timeout",
        "Normal ExpandComplete x1: Expand phase complete: 2025.2 → 2026.1",
        "Warning MigrateFailed x1: Migrate job glance-db-migrate failed: lock timeout",
        "Normal MigrateComplete x1: Migrate phase complete: 2025.2 → 2026.1",
        "Normal DeploymentRolloutComplete x1: Deployment rollout complete during upgrade 2025.2 → 2026.1",
        "Warning ContractFailed x1: Contract job glance-db-contract failed: lock timeout",
        "Normal UpgradeComplete x1: Upgrade complete: 2025.2 → 2026.1",
    ]);
}

fn rejected_releases(install: &Install<'_>) {
    install.become_ready();
    let mut expected = vec![SYNCED];
    let bad_target = format!(
        "Warning VersionParseError x1: Failed to parse target release \"latest\": {BAD_FORM}"
    );
    for (release, event) in [
        ("latest", bad_target.as_str()),
        (
            "2025.1",
            "Warning DowngradeNotSupported x1: Downgrade from 2025.2 to 2025.1 is not supported",
        ),
        (
            "2026.2",
            "Warning UpgradePathInvalid x1: Upgrade from 2025.2 to 2026.2 is not sequential",
        ),
        ("2026.1", "Normal UpgradeInitiated x1: Upgrade initiated: 2025.2 → 2026.1"),
        (
            "2026.2",
            "Warning UpgradeTargetChanged x1: Spec release changed to 2026.2 during active upgrade 2025.2 → 2026.1",
        ),
        (
            "2025.2",
            "Normal UpgradeAborted x1: Upgrade 2025.2 → 2026.1 aborted: spec release reverted to installed release 2025.2",
        ),
    ] {
        install.set_release(release);
        expected.push(event);
        install.expect_events(&expected);
    }
    install.wait_for_condition("glance glance", "Ready=True Ready");
    install.patch(
        "glance glance --subresource status",
        &json!({"status": {"installedRelease": "zed"}}),
    );
    let bad_installed = format!(
        "Warning VersionParseError x1: Failed to parse installed release \"zed\": {BAD_FORM}"
    );
    expected.push(&bad_installed);
    install.expect_events(&expected);
}

fn backends_and_config(install: &Install<'_>) {
    install.become_ready();
    install.wait_for_condition("glancebackend garage-a", "Ready=True Available");
    let owned = "[DEFAULT] enabled_backends (must agree with the projected backends Secret)";
    let one = format!(
        "Warning ExtraConfigOwnedKeyOverride x1: spec.extraConfig overrides operator-owned keys: {owned}"
    );
    let two = format!("{one}, [database] connection (comes from the database Secret)");
    let set_extra =
        |extra| install.patch("glance glance", &json!({"spec": {"extraConfig": extra}}));
    set_extra(json!({"DEFAULT": {"enabled_backends": "x", "debug": "true"}}));
    install.wait_for_condition("glance glance", "ExtraConfigHealthy=False OwnedKeysOverridden");
    set_extra(json!({"database": {"connection": "x"}}));
    install.expect_events(&[SYNCED, &one, &two]);
    install.wait_for_condition("glance glance", "Ready=True Ready");
    set_extra(json!(null));
    install.wait_for_condition("glance glance", "ExtraConfigHealthy=True NoOwnedKeysOverridden");
    set_extra(json!({"DEFAULT": {"enabled_backends": "x"}}));

    for (name, bucket, secret) in [("no-secret", "b", "absent"), ("bad-value", "a\nb", "garage-a")]
    {
        let spec = json!({"glance": "glance", "host": "h", "bucket": bucket, "credentialsSecretName": secret});
        let backend = json!({"apiVersion": "glance.example.org/v1alpha1", "kind": "GlanceBackend", "metadata": {"name": name}, "spec": spec});
        install.cluster.apply(install.namespace, &backend.to_string());
    }
    install.expect_events(&[
        SYNCED,
        &one.replace("x1", "x2"),
        &two,
        "Warning GlanceBackendSkipped x1: Skipping backend no-secret: secrets \"absent\" not found",
        "Warning GlanceBackendSkipped x1: Skipping backend bad-value: the value of s3_store_bucket holds a control character",
    ]);
    install.wait_for_condition("glancebackend no-secret", "CredentialsReady=False Unavailable");
    install.wait_for_condition("glancebackend bad-value", "ConfigProjected=False Unavailable");
    install.wait_for_condition("glancebackend garage-a", "ConfigProjected=True Available");
}

fn purges(install: &Install<'_>) {
    let failed = |number| {
        format!(
            "Warning DBPurgeJobFailed x1: Database purge Job glance-db-purge-{number} failed; inspect its pod logs — \
             the soft-deleted image and task rows keep accumulating until a run succeeds"
        )
    };
    install.run_purge(1, Some("full"));
    install.wait_for_condition("glance glance", "DBPurgeReady=False LatestPurgeFailed");
    install.run_purge(2, None);
    install.wait_for_condition("glance glance", "DBPurgeReady=True DBPurgeScheduled");
    for (suspend, reason) in [(true, "DBPurgeSuspended"), (false, "DBPurgeScheduled")] {
        install.patch("glance glance", &json!({"spec": {"dbPurge": {"suspend": suspend}}}));
        install.wait_for_condition("glance glance", &format!("DBPurgeReady=True {reason}"));
        install
            .wait_for("cronjob glance-db-purge", |cron_job| cron_job["spec"]["suspend"] == suspend);
    }
    install.run_purge(3, Some("full"));
    install.expect_events(&[&failed(1), &failed(3)]);
}

fn deletions(stage: &Stage) {
    let own = stage.install("own-database");
    own.wait_for("job glance-db-sync", |_| true);
    own.kubectl("delete glance glance");
    own.expect_events(&[FINALIZED]);

    let with_mariadb = |namespace| {
        let install = stage.install(namespace);
        install.kubectl("create secret generic remote");
        install.patch(
            "glance glance",
            &json!({"spec": {"database": {"mariaDb": "main"}, "targetCluster": "remote"}}),
        );
        install.wait_for("grant glance", |_| true);
        install
    };
    let objects = "get databases,users,grants -o name";
    let managed = with_mariadb("managed");
    managed.kubectl("delete glance glance");
    let cleaning = "Normal FinalizingDatabase x1: Cleaning up MariaDB Database, User, and Grant before removing Glance";
    managed.expect_events(&[cleaning, FINALIZED]);
    assert_eq!(managed.kubectl(objects), "");

    let abandoned = with_mariadb("abandoned");
    abandoned.kubectl("delete secret remote");
    abandoned.kubectl("delete glance glance");
    abandoned.expect_events(&[
        "Warning RemoteChildrenAbandoned x1: Target cluster is no longer registered; \
         releasing the finalizer without deleting the MariaDB Database, User, and Grant on it",
    ]);
    assert_eq!(abandoned.kubectl(objects).lines().count(), 3);
}

fn deferred_metrics(stage: &Stage) {
    let install = stage.install("deferred");
    stage.cluster.apply("default", include_str!("deny-annotations.yaml"));
    let probe = "-n deferred annotate glance glance probe=1 --dry-run=server";
    eventually_equals(|| stage.cluster.try_kubectl(probe).is_err(), &true);
    let counted =
        || ["db_sync", "db_purge"].map(|operation| stage.metric("glance_jobs_total", operation));
    let before = counted();

    install.end_job("sync", None);
    install.run_purge(1, None);
    for (reason, job) in [("DBSync", "db-sync"), ("DBPurge", "db-purge")] {
        let message = format!(
            ": Patching last-observed {job} Job UID failed; metric emission deferred to the next reconcile: "
        );
        install.wait_for_event(&message);
        let event = install.events().into_iter().find(|event| event.contains(&message)).unwrap();
        assert!(
            event.starts_with(&format!("Warning {reason}MetricEmissionDeferred x"))
                && event.ends_with("annotations are frozen")
        );
    }
    eventually_equals(counted, &before);
    stage.cluster.kubectl("delete validatingadmissionpolicybinding frozen");
    eventually_equals(counted, &before.map(|count| count + 1.0));
}
