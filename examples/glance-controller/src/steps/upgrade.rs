//! The phases of an upgrade, which `reconcile_database` drives. The rollout is the Deployment's step.

use kube::Result;

use super::database::{hold, report_installed, report_ready};
use crate::crd::{Phase, Upgrade};
use crate::events::Event;
use crate::jobs::{self, Outcome};
use crate::pass::Pass;
use crate::release::Release;

/// Each release is given as written and as parsed.
pub async fn begin(
    pass: &mut Pass<'_>,
    (from, installed): (&str, Release),
    (to, target): (&str, Release),
) -> Result<()> {
    let path = format!("{from} to {to}");
    if target < installed {
        if hold(pass, "Downgrade", &path).await? {
            pass.emit(Event::DowngradeNotSupported { from, to });
        }
    } else if target != installed.next() {
        if hold(pass, "SkipsRelease", &path).await? {
            pass.emit(Event::UpgradePathInvalid { from, to });
        }
    } else {
        enter(pass, from, to, Phase::Expanding).await?;
        pass.emit(Event::UpgradeInitiated { from, to });
    }
    Ok(())
}

pub async fn enter(pass: &mut Pass<'_>, from: &str, to: &str, phase: Phase) -> Result<()> {
    pass.status.upgrade = Some(Upgrade { from: from.to_owned(), to: to.to_owned(), phase });
    hold(pass, &format!("{phase:?}"), "").await.map(drop)
}

pub async fn advance(pass: &mut Pass<'_>, upgrade: Upgrade) -> Result<()> {
    let Upgrade { from, to, phase } = &upgrade;
    let requested = &pass.glance.spec.open_stack_release.clone();
    if requested == from {
        return abort(pass, from, to).await;
    }
    if requested != to {
        if hold(pass, "TargetChanged", requested).await? {
            pass.emit(Event::UpgradeTargetChanged { requested, from, to });
        }
        return Ok(());
    }
    let verb = match phase {
        Phase::Expanding => "expand",
        Phase::Migrating => "migrate",
        Phase::RollingUpdate => return enter(pass, from, to, *phase).await,
        Phase::Contracting => "contract",
    };
    match jobs::outcome(&jobs::ensure(pass, verb).await?) {
        Outcome::Running => enter(pass, from, to, *phase).await,
        Outcome::Succeeded => finish_phase(pass, &upgrade).await,
        Outcome::Failed(error) => {
            let (job, error) = (&jobs::name(pass, verb), &error);
            if hold(pass, "UpgradeJobFailed", &format!("{job}: {error}")).await? {
                pass.emit(match phase {
                    Phase::Expanding => Event::ExpandFailed { job, error },
                    Phase::Migrating => Event::MigrateFailed { job, error },
                    _ => Event::ContractFailed { job, error },
                });
            }
            Ok(())
        }
    }
}

async fn finish_phase(pass: &mut Pass<'_>, Upgrade { from, to, phase }: &Upgrade) -> Result<()> {
    match phase {
        Phase::Expanding => {
            enter(pass, from, to, Phase::Migrating).await?;
            pass.emit(Event::ExpandComplete { from, to });
        }
        Phase::Migrating => {
            enter(pass, from, to, Phase::RollingUpdate).await?;
            pass.emit(Event::MigrateComplete { from, to });
        }
        _ => {
            report_installed(pass).await?;
            pass.emit(Event::UpgradeComplete { from, to });
        }
    }
    Ok(())
}

async fn abort(pass: &mut Pass<'_>, from: &str, to: &str) -> Result<()> {
    for verb in ["expand", "migrate", "contract"] {
        jobs::remove(pass, verb).await?;
    }
    pass.status.upgrade = None;
    report_ready(pass).await?;
    pass.emit(Event::UpgradeAborted { from, to });
    Ok(())
}
