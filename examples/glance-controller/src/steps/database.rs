//! Brings the schema to the release that the spec names: by a sync, or by an upgrade.

use k8s_openapi::api::batch::v1::Job;
use kube::Result;

use super::{mariadb, upgrade};
use crate::events::Event;
use crate::jobs::{self, Outcome};
use crate::pass::Pass;
use crate::release::Release;

pub const CONDITION: &str = "DatabaseReady";

pub async fn reconcile_database(pass: &mut Pass<'_>) -> Result<()> {
    mariadb::ensure(pass).await?;
    record_sync_end(pass).await?;

    let to = &pass.glance.spec.open_stack_release.clone();
    let target = match to.parse::<Release>() {
        Ok(target) => target,
        Err(error) => {
            if hold(pass, "InvalidRelease", &format!("target {to}: {error}")).await? {
                pass.emit(Event::VersionParseErrorTarget { release: to, error: &error });
            }
            return Ok(());
        }
    };
    if let Some(upgrade) = pass.status.upgrade.clone() {
        return upgrade::advance(pass, upgrade).await;
    }
    let Some(from) = &pass.status.installed_release.clone() else { return sync(pass).await };
    match from.parse::<Release>() {
        Ok(installed) if installed == target => sync(pass).await?,
        Ok(installed) => upgrade::begin(pass, (from, installed), (to, target)).await?,
        Err(error) => {
            if hold(pass, "InvalidRelease", &format!("installed {from}: {error}")).await? {
                pass.emit(Event::VersionParseErrorInstalled { release: from, error: &error });
            }
        }
    }
    Ok(())
}

/// Says why the database is not ready. Returns whether that is news.
pub async fn hold(pass: &mut Pass<'_>, reason: &str, message: &str) -> Result<bool> {
    pass.report(CONDITION, false, reason, message).await
}

pub async fn report_ready(pass: &mut Pass<'_>) -> Result<()> {
    pass.report(CONDITION, true, "SchemaCurrent", "").await.map(drop)
}

/// Records that the schema fits the spec's release and image.
pub async fn report_installed(pass: &mut Pass<'_>) -> Result<()> {
    pass.status.installed_release = Some(pass.glance.spec.open_stack_release.clone());
    pass.status.installed_image = Some(pass.glance.spec.image.clone());
    pass.status.upgrade = None;
    report_ready(pass).await
}

async fn sync(pass: &mut Pass<'_>) -> Result<()> {
    if pass.status.installed_release.is_some()
        && pass.status.installed_image.as_ref() == Some(&pass.glance.spec.image)
    {
        return report_ready(pass).await;
    }
    match jobs::outcome(&jobs::ensure(pass, "sync").await?) {
        Outcome::Running => drop(hold(pass, "Syncing", "").await?),
        Outcome::Succeeded => {
            report_installed(pass).await?;
            pass.emit(Event::DatabaseSynced);
        }
        Outcome::Failed(error) => {
            if hold(pass, "SyncJobFailed", &error).await? {
                pass.emit(Event::DBSyncFailed { error: &error });
            }
        }
    }
    Ok(())
}

async fn record_sync_end(pass: &mut Pass<'_>) -> Result<()> {
    if let Some(job) = pass.api::<Job>().get_opt(&jobs::name(pass, "sync")).await?
        && let Err(error) = jobs::record_end(pass, &job, "db_sync").await
    {
        pass.emit(Event::DBSyncMetricEmissionDeferred { error: &error });
    }
    Ok(())
}
