//! The Glance controller: what it watches, and the order of its steps.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::batch::v1::{CronJob, Job};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher::Config;
use kube::{Api, ResourceExt, Result};

use crate::crd::{Glance, GlanceBackend};
use crate::pass::{Context, Pass};
use crate::steps::{backends, config, database, db_purge, delete, deployment};

pub const RETRY_DELAY: Duration = Duration::from_secs(2);

pub async fn run(context: Arc<Context>) {
    let client = || context.client.clone();
    let glance_of = |backend: GlanceBackend| {
        Some(ObjectRef::new(&backend.spec.glance).within(&backend.namespace()?))
    };
    Controller::new(Api::<Glance>::all(client()), Config::default())
        .owns(Api::<Deployment>::all(client()), Config::default())
        .owns(Api::<CronJob>::all(client()), Config::default())
        .watches(Api::<Job>::all(client()), Config::default(), |job| owner_of(&job))
        .watches(Api::<GlanceBackend>::all(client()), Config::default(), glance_of)
        .shutdown_on_signal()
        .run(reconcile, |_, _, _| Action::requeue(RETRY_DELAY), Arc::clone(&context))
        .for_each(async |result| log(result.err()))
        .await;
}

pub fn log<E: std::error::Error + 'static>(
    error: Option<kube::runtime::controller::Error<E, kube::runtime::watcher::Error>>,
) {
    match error {
        None | Some(kube::runtime::controller::Error::ObjectNotFound(_)) => {}
        Some(error) => tracing::warn!(error = &error as &dyn std::error::Error, "reconcile failed"),
    }
}

/// The Glance that owns a Job, directly or through its purge `CronJob`.
fn owner_of(job: &Job) -> Option<ObjectRef<Glance>> {
    let owner = job.owner_references().first()?;
    let name = match owner.kind.as_str() {
        "Glance" => &owner.name,
        "CronJob" => owner.name.strip_suffix("-db-purge")?,
        _ => return None,
    };
    Some(ObjectRef::new(name).within(&job.namespace()?))
}

async fn reconcile(cached: Arc<Glance>, context: Arc<Context>) -> Result<Action> {
    // The cache may not have the last pass's status yet, and events are gated on that.
    let api =
        Api::<Glance>::namespaced(context.client.clone(), &cached.namespace().unwrap_or_default());
    let Some(glance) = api.get_opt(&cached.name_any()).await? else {
        return Ok(Action::await_change());
    };
    let pass = &mut Pass::new(glance, &context);
    if pass.glance.metadata.deletion_timestamp.is_some() {
        delete::reconcile_delete(pass).await?;
        return Ok(Action::await_change());
    }
    delete::hold_finalizer(pass).await?;
    backends::reconcile_backends(pass).await?;
    config::reconcile_config(pass).await?;
    database::reconcile_database(pass).await?;
    deployment::reconcile_deployment(pass).await?;
    db_purge::reconcile_db_purge(pass).await?;

    let parts =
        [backends::CONDITION, database::CONDITION, deployment::CONDITION, db_purge::CONDITION];
    match parts
        .into_iter()
        .find(|part| pass.stored(part).is_none_or(|stored| stored.status != "True"))
    {
        Some(part) => pass.report("Ready", false, "NotReady", &format!("See {part}")).await?,
        None => pass.report("Ready", true, "Ready", "Glance is serving").await?,
    };
    context.metrics.count_reconcile();
    Ok(Action::requeue(context.poll_interval))
}
