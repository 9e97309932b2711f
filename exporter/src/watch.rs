//! Lists and then watches the events of one namespace, or of all, for ever.
//!
//! kube's `watcher` would parse whole Event objects, and does not say when it is connected.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use evcat_core::observed::Observed;
use futures::TryStreamExt;
use jiff::Timestamp;
use kube::api::{ListParams, WatchEvent, WatchParams};
use kube::core::{ListMeta, Request};
use kube::{Client, Error, Result};
use serde::Deserialize;
use tokio::time::{sleep, timeout};

use crate::counting::Counters;
use crate::ledger::Ledger;

const PAGE_SIZE: u32 = 500;
const WATCH_SECONDS: u32 = 60;
/// Longer than any answer takes, so a connection that is silent for so long is dead.
const SILENCE: Duration = Duration::from_secs(75);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(5);

/// What a watch tells the metrics and the readiness probe.
#[derive(Default)]
pub struct Health {
    /// Empty for all namespaces.
    pub namespace: String,
    pub up: AtomicU64,
    pub lists: AtomicU64,
    pub errors: AtomicU64,
    pub notifications: AtomicU64,
    pub tracked: AtomicU64,
}

#[derive(Deserialize)]
struct Page {
    metadata: ListMeta,
    items: Option<Vec<Observed>>,
}

pub struct Watch {
    client: Client,
    request: Request,
    counters: Arc<Counters>,
    health: Arc<Health>,
    ledger: Ledger,
    /// Where to resume. `None` when a listing must come first.
    version: Option<String>,
    backoff: Duration,
}

impl Watch {
    pub fn new(client: Client, namespace: String, counters: Arc<Counters>) -> Self {
        // core/v1 shows the events of both APIs.
        let request = Request::new(match namespace.as_str() {
            "" => "/api/v1/events".to_owned(),
            namespace => format!("/api/v1/namespaces/{namespace}/events"),
        });
        let health = Arc::new(Health { namespace, ..Health::default() });
        Self {
            client,
            request,
            counters,
            health,
            ledger: Ledger::default(),
            version: None,
            backoff: FIRST_BACKOFF,
        }
    }

    pub fn health(&self) -> Arc<Health> {
        Arc::clone(&self.health)
    }

    pub async fn run(mut self) {
        let mut last_complaint = String::new();
        loop {
            let result = match self.version.clone() {
                Some(version) => self.watch(&version).await,
                None => self.list().await,
            };
            let Err(error) = result else {
                self.backoff = FIRST_BACKOFF;
                last_complaint.clear();
                continue;
            };
            self.health.up.store(0, Relaxed);
            self.health.errors.fetch_add(1, Relaxed);
            let complaint = self.recover_from(&error);
            if complaint != last_complaint {
                tracing::warn!(namespace = self.health.namespace, "{complaint}");
                last_complaint = complaint;
            }
            sleep(self.backoff).await;
            self.backoff = (self.backoff * 2).min(MAX_BACKOFF);
        }
    }

    /// Returns what to log.
    fn recover_from(&mut self, error: &Error) -> String {
        match error {
            Error::Api(status) if status.code == 403 => {
                format!(
                    "{}; grant `list` and `watch` on `events` in the core API group",
                    status.message
                )
            }
            // 410 is a version that is too old, and 504 one that is too new after a restore of etcd.
            Error::Api(status) if matches!(status.code, 410 | 504) => {
                self.version = None;
                format!("{}; listing the events again", status.message)
            }
            Error::Api(status) => {
                format!("cannot read events, and will try again: {}", status.message)
            }
            other => format!("cannot read events, and will try again: {other}"),
        }
    }

    async fn list(&mut self) -> Result<()> {
        let is_first = self.health.lists.load(Relaxed) == 0;
        let mut params = ListParams::default().limit(PAGE_SIZE);
        self.ledger.begin_listing();
        loop {
            let request = self.request.list(&params).map_err(Error::BuildRequest)?;
            let page: Page = unless_silent(self.client.request(request)).await?;
            for event in page.items.iter().flatten() {
                self.observe(event, is_first);
            }
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                self.ledger.end_listing();
                self.version = page.metadata.resource_version;
                self.health.lists.fetch_add(1, Relaxed);
                return Ok(());
            }
        }
    }

    async fn watch(&mut self, version: &str) -> Result<()> {
        let params = WatchParams::default().timeout(WATCH_SECONDS);
        let request = self.request.watch(&params, version).map_err(Error::BuildRequest)?;
        let client = self.client.clone();
        let mut stream = pin!(unless_silent(client.request_events::<Observed>(request)).await?);
        self.health.up.store(1, Relaxed);
        while let Some(notification) = unless_silent(stream.try_next()).await? {
            self.version = Some(match notification {
                WatchEvent::Added(event) | WatchEvent::Modified(event) => {
                    self.observe(&event, false);
                    event.metadata.resource_version
                }
                WatchEvent::Deleted(event) => {
                    self.ledger.delete(&event);
                    event.metadata.resource_version
                }
                WatchEvent::Bookmark(bookmark) => bookmark.metadata.resource_version,
                WatchEvent::Error(status) => return Err(Error::Api(status)),
            });
            self.health.notifications.fetch_add(1, Relaxed);
            self.backoff = FIRST_BACKOFF;
        }
        // A server that ends each watch at once must not be asked in a tight loop.
        sleep(Duration::from_millis(20)).await;
        Ok(())
    }

    fn observe(&mut self, event: &Observed, is_from_before_start: bool) {
        if !self.counters.covers(event) {
            return;
        }
        let new = self.ledger.observe(event);
        self.health.tracked.store(self.ledger.len() as u64, Relaxed);
        let now = Timestamp::now();
        if is_from_before_start {
            // Its own time tells old from recent. The server's keeps a fast clock from making it new.
            let times = [event.last_time(), event.write_time()].into_iter().flatten();
            self.counters.record(
                event,
                0,
                times.filter_map(|time| time.parse().ok()).fold(now, Timestamp::min),
            );
        } else if new > 0 {
            // The time of arrival, so that an emitter's slow clock hides nothing.
            self.counters.record(event, new, now);
        }
    }
}

async fn unless_silent<T>(answer: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(SILENCE, answer).await.map_err(|elapsed| Error::Service(elapsed.into()))?
}
