//! `/metrics`, `/healthz` and `/readyz`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fmt, io};

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use evcat_runtime::series::{label_list, write_family};
use tokio::net::TcpListener;

use crate::counting::Counters;
use crate::watch::Health;

type Reading = fn(&Health) -> &AtomicU64;

const WATCH_METRICS: [(&str, &str, &str, Reading); 5] = [
    ("watch_up", "gauge", "Whether the watch is connected.", |health| &health.up),
    ("lists_total", "counter", "Complete listings of the events.", |health| &health.lists),
    ("watch_errors_total", "counter", "Failed listings and watches.", |health| &health.errors),
    ("watch_notifications_total", "counter", "Changes received, of any controller.", |health| {
        &health.notifications
    }),
    ("tracked_events", "gauge", "Events whose count is remembered.", |health| &health.tracked),
];

struct Exporter {
    counters: Arc<Counters>,
    watches: Vec<Arc<Health>>,
}

pub async fn serve(
    listener: TcpListener,
    counters: Arc<Counters>,
    watches: Vec<Arc<Health>>,
) -> io::Result<()> {
    let routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness));
    axum::serve(listener, routes.with_state(Arc::new(Exporter { counters, watches }))).await
}

async fn metrics(State(exporter): State<Arc<Exporter>>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], exporter.to_string())
}

async fn readiness(State(exporter): State<Arc<Exporter>>) -> impl IntoResponse {
    if exporter.watches.iter().all(|watch| watch.up.load(Relaxed) == 1) {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "not watching events; the log says why\n")
    }
}

impl fmt::Display for Exporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counters.fmt(f)?;
        for (name, kind, help, reading) in WATCH_METRICS {
            let samples = self.watches.iter().map(|watch| {
                (
                    label_list(&[("watched_namespace", &watch.namespace)]),
                    reading(watch).load(Relaxed),
                )
            });
            write_family(f, &format!("evcat_exporter_{name}"), kind, help, samples)?;
        }
        Ok(())
    }
}
