//! Walks a Glance through its life on a local API server. `scripts/demo` runs this.

#[path = "../tests/cluster/stage.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod stage;

use serde_json::json;

fn main() {
    println!("Starting etcd, kube-apiserver and glance-controller on loopback");
    let stage = stage::Stage::start();
    stage.install_mariadb_crds();

    println!("Installing 2025.2");
    let glance = stage.install("demo");
    glance.patch("glance glance", &json!({"spec": {"database": {"mariaDb": "main"}}}));
    glance.become_ready();

    println!("Upgrading to 2026.1");
    glance.set_release("2026.1");
    glance.end_job("expand", None);

    println!("Failing the migrate Job, then running it again");
    glance.end_job("migrate", Some("Job has reached the specified backoff limit"));
    glance.wait_for_event("MigrateFailed");
    glance.kubectl("delete job glance-db-migrate");
    glance.end_job("migrate", None);
    glance.roll_out("2026.1");
    glance.end_job("contract", None);
    glance.wait_for_event("UpgradeComplete");

    println!("Deleting");
    glance.kubectl("delete glance glance");
    glance.wait_for_event("DatabaseFinalized");
    println!("\n$ kubectl events\n{}", glance.kubectl("events"));
}
