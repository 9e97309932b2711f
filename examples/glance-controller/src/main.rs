//! A reference controller for the Glance catalog's events. It is no production installer of OpenStack.

mod backend;
mod crd;
mod jobs;
mod metrics;
mod pass;
mod reconciler;
mod release;
mod steps;
mod events {
    include!(concat!(env!("OUT_DIR"), "/glance.rs"));
}

use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use evcat_runtime::Recorder;
use kube::{Client, CustomResourceExt};
use tracing_subscriber::EnvFilter;

use pass::Context;

const SHUTDOWN_FLUSH: Duration = Duration::from_secs(10);

/// Reconciles Glance and `GlanceBackend` objects in the cluster that KUBECONFIG names
#[derive(Parser)]
struct Arguments {
    /// Serve /metrics here, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// Reconcile each object this often, even when nothing changes
    #[arg(long, default_value_t = 30_000, value_name = "MILLISECONDS")]
    poll_interval: u64,
    /// Print deploy/crds.yaml and exit
    #[arg(long)]
    print_crds: bool,
}

#[tokio::main]
async fn main() -> std::process::ExitCode {
    let filter =
        EnvFilter::try_from_default_env().unwrap_or_else(|_| "info,kube_runtime=warn".into());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .init();
    match run(Arguments::parse()).await {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error}");
            std::process::ExitCode::FAILURE
        }
    }
}

async fn run(arguments: Arguments) -> Result<(), Box<dyn std::error::Error>> {
    if arguments.print_crds {
        println!("# Printed by `glance-controller --print-crds`. Do not edit.");
        for crd in [crd::Glance::crd(), crd::GlanceBackend::crd()] {
            print!("---\n{}", serde_saphyr::to_string(&crd)?);
        }
        return Ok(());
    }
    let client = Client::try_default().await?;
    let context = Arc::new(Context {
        recorder: Recorder::new(client.clone()),
        client,
        metrics: metrics::Metrics::default(),
        poll_interval: Duration::from_millis(arguments.poll_interval),
    });
    if let Some(address) = arguments.listen {
        metrics::serve(address, Arc::clone(&context)).await?;
    }
    tokio::join!(reconciler::run(Arc::clone(&context)), backend::run(Arc::clone(&context)));
    Ok(context.recorder.flush(SHUTDOWN_FLUSH).await?)
}
