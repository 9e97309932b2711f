//! The background task that empties the queue at the allowed pace.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use kube::Client;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::queue::{Queue, Write};
use crate::request::{self, Failure};
use crate::{Config, lock};

const FIRST_BACKOFF: Duration = Duration::from_millis(200);
/// With the backoff, about six seconds: enough for a restarted server to read its roles.
const FORBIDDEN_RETRIES: u32 = 5;

/// What recorders and their task share.
pub struct Shared {
    pub config: Config,
    pub queue: Mutex<Queue>,
    pub changed: Notify,
    /// The last recorder is gone, so the task ends when the queue is empty.
    pub is_closed: AtomicBool,
}

pub struct Delivery {
    shared: Arc<Shared>,
    client: Client,
    in_flight: JoinSet<(Write, Result<(), Failure>)>,
    /// When the requests so far would have been made at the steady rate.
    paced_until: Instant,
    /// Set while the server is unreachable or has asked for a rest.
    paused_until: Instant,
    pauses_in_a_row: u32,
}

impl Delivery {
    pub fn new(shared: Arc<Shared>, client: Client) -> Self {
        let now = Instant::now();
        Self {
            shared,
            client,
            in_flight: JoinSet::new(),
            paced_until: now,
            paused_until: now,
            pauses_in_a_row: 0,
        }
    }

    pub async fn run(mut self) {
        loop {
            let wake_at = self.start_requests(Instant::now());
            let is_closed = self.shared.is_closed.load(Ordering::Acquire);
            if is_closed && self.in_flight.is_empty() && !lock(&self.shared.queue).has_pending() {
                return;
            }
            tokio::select! {
                Some(done) = self.in_flight.join_next() => match done {
                    Ok((write, result)) => self.settle(&write, result, Instant::now()),
                    // The runtime is shutting down, or the client panicked.
                    Err(_) => return,
                },
                () = self.shared.changed.notified() => {}
                () = sleep_until(wake_at.unwrap_or(self.paced_until)), if wake_at.is_some() => {}
            }
        }
    }

    /// Starts as many requests as are allowed now. Returns when more may be.
    fn start_requests(&mut self, now: Instant) -> Option<Instant> {
        let config = &self.shared.config;
        let interval = Duration::from_secs(1) / config.requests_per_second;
        // One request at a time finds out whether the server is back.
        let concurrency = if self.pauses_in_a_row > 0 { 1 } else { config.concurrency };
        let mut queue = lock(&self.shared.queue);
        let next_due = queue.advance(now);
        while self.in_flight.len() < concurrency && queue.has_ready() {
            let ahead = self.paced_until.saturating_duration_since(now);
            let allowed_at =
                self.paused_until.max(now + ahead.saturating_sub(interval * config.burst));
            if allowed_at > now {
                return Some(allowed_at);
            }
            let Some(write) = queue.take() else { break };
            self.paced_until = self.paced_until.max(now) + interval;
            let (shared, client) = (Arc::clone(&self.shared), self.client.clone());
            self.in_flight.spawn(async move {
                let result = request::send(&client, &shared.config, &write).await;
                (write, result)
            });
        }
        next_due
    }

    fn settle(&mut self, write: &Write, result: Result<(), Failure>, now: Instant) {
        match &result {
            Err(Failure::Unreachable(error, retry_after)) => {
                if self.pauses_in_a_row == 0 {
                    tracing::warn!(
                        ?error,
                        "the API server takes no events now; they are kept and retried"
                    );
                }
                let pause =
                    self.backoff(self.pauses_in_a_row, write).max(retry_after.unwrap_or_default());
                self.paused_until = self.paused_until.max(now + pause);
                self.pauses_in_a_row = self.pauses_in_a_row.saturating_add(1);
            }
            _ if self.pauses_in_a_row > 0 => {
                tracing::info!("the API server answers again");
                self.pauses_in_a_row = 0;
            }
            _ => {}
        }
        let backoff = self.backoff(write.failures, write);
        let mut queue = lock(&self.shared.queue);
        match result {
            Ok(()) => queue.delivered(write, now),
            Err(Failure::Unreachable(error, _)) => queue.retry(write, None, &error, now),
            Err(Failure::Forbidden(error)) if write.failures < FORBIDDEN_RETRIES => {
                queue.retry(write, Some(backoff), &error, now);
            }
            Err(Failure::Temporary(error)) => queue.retry(write, Some(backoff), &error, now),
            Err(Failure::Forbidden(error) | Failure::Permanent(error)) => {
                queue.discard(&write.key, &error);
            }
        }
    }

    /// Doubles with each failure. The event's random name spreads replicas over the last quarter.
    fn backoff(&self, failures: u32, write: &Write) -> Duration {
        let full =
            (FIRST_BACKOFF * 2_u32.pow(failures.min(16))).min(self.shared.config.max_backoff);
        full.mul_f64(1.0 - f64::from(write.unique.to_le_bytes()[0]) / 1024.0)
    }
}

/// However the task ends, nobody is left waiting for it.
impl Drop for Delivery {
    fn drop(&mut self) {
        lock(&self.shared.queue).stop();
    }
}
