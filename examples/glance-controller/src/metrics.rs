//! The controller's own metrics, served together with the recorder's.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use axum::Router;
use axum::routing::get;
use tokio::net::TcpListener;

use crate::pass::Context;

#[derive(Default)]
pub struct Metrics {
    reconciles: AtomicU64,
    jobs: Mutex<BTreeMap<(&'static str, &'static str), u64>>,
}

impl Metrics {
    pub fn count_reconcile(&self) {
        self.reconciles.fetch_add(1, Ordering::Relaxed);
    }

    pub fn count_job(&self, operation: &'static str, succeeded: bool) {
        let result = if succeeded { "succeeded" } else { "failed" };
        *self
            .jobs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((operation, result))
            .or_default() += 1;
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# TYPE glance_reconciles_total counter")?;
        writeln!(f, "glance_reconciles_total {}", self.reconciles.load(Ordering::Relaxed))?;
        writeln!(f, "# TYPE glance_jobs_total counter")?;
        for ((operation, result), count) in
            &*self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
        {
            writeln!(
                f,
                "glance_jobs_total{{operation=\"{operation}\",result=\"{result}\"}} {count}"
            )?;
        }
        Ok(())
    }
}

pub async fn serve(address: SocketAddr, context: Arc<Context>) -> io::Result<()> {
    let page = async move || format!("{}{}", context.recorder.metrics(), context.metrics);
    let listener = TcpListener::bind(address).await?;
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", get(page))).into_future());
    Ok(())
}
