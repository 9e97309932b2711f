//! The objects that have the `MariaDB` operator make a database, a user and its grant.

use kube::api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind};
use kube::{Api, Result};
use serde_json::json;

use crate::jobs::unless_missing;
use crate::pass::Pass;

const GROUP: &str = "k8s.mariadb.com";
const VERSION: &str = "v1alpha1";

fn api(pass: &Pass<'_>, kind: &str) -> Api<DynamicObject> {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, VERSION, kind));
    Api::namespaced_with(pass.context.client.clone(), &pass.namespace, &resource)
}

pub async fn ensure(pass: &Pass<'_>) -> Result<()> {
    let (name, database) = (&pass.name, &pass.glance.spec.database);
    let Some(server) = &database.maria_db else { return Ok(()) };
    for (kind, mut spec) in [
        ("Database", json!({})),
        (
            "User",
            json!({"passwordSecretKeyRef": {"name": database.secret_name, "key": "password"}}),
        ),
        ("Grant", json!({"privileges": ["ALL PRIVILEGES"], "database": name, "username": name})),
    ] {
        spec["mariaDbRef"] = json!({"name": server});
        let manifest =
            json!({"apiVersion": format!("{GROUP}/{VERSION}"), "kind": kind, "spec": spec});
        pass.apply_to(&api(pass, kind), name, manifest).await?;
    }
    Ok(())
}

/// The kinds of which this Glance has an object that is not marked for deletion.
pub async fn live_kinds(pass: &Pass<'_>) -> Result<Vec<&'static str>> {
    let mut live = Vec::new();
    for kind in ["Grant", "User", "Database"] {
        let object =
            unless_missing(api(pass, kind).get(&pass.name).await)?.map(|object| object.metadata);
        let owners = object
            .filter(|object| object.deletion_timestamp.is_none())
            .and_then(|o| o.owner_references);
        if owners
            .iter()
            .flatten()
            .any(|owner| Some(&owner.uid) == pass.glance.metadata.uid.as_ref())
        {
            live.push(kind);
        }
    }
    Ok(live)
}

pub async fn delete(pass: &Pass<'_>, kind: &str) -> Result<()> {
    unless_missing(api(pass, kind).delete(&pass.name, &DeleteParams::background()).await).map(drop)
}
