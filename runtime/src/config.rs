use std::env;
use std::time::Duration;

/// The API that events are written to. Readers see the same objects through either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventApi {
    /// `events.k8s.io/v1`.
    #[default]
    Events,
    /// `core/v1`, for a controller whose RBAC covers only that group.
    Core,
}

/// The rates and bounds of a [`Recorder`](crate::Recorder). Start from `default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Default: `events.k8s.io/v1`.
    pub api: EventApi,
    /// The `reportingController` of every event, and its label in the metrics. Alerts see only
    /// the names that the catalog lists. Default: the first that it lists for the event.
    pub controller: Option<String>,
    /// The `reportingInstance`. Default: `$POD_NAME`, else `$HOSTNAME`, else the controller's name.
    pub instance: Option<String>,
    /// How many events are kept, waiting or remembered for repeats. Default: 10,000.
    pub capacity: usize,
    /// The least time between two writes of one event. Default: 3 s.
    pub coalesce_for: Duration,
    /// How long a delivered event is remembered, so that a repeat raises its count. Default: 1 h.
    pub remember_for: Duration,
    /// How many different messages one object and reason get in a window. The rest are counted on
    /// one combined event. Default: 50.
    pub distinct_messages: u32,
    /// That window. Default: 10 min.
    pub distinct_window: Duration,
    /// The steady rate of requests. Default: 50.
    pub requests_per_second: u32,
    /// How many requests may go above that rate after a quiet time. Default: 200.
    pub burst: u32,
    /// How many requests may be under way at once. Default: 4.
    pub concurrency: usize,
    /// How long one request may take. Default: 15 s.
    pub request_timeout: Duration,
    /// The longest wait between attempts, unless the server asks for more. Default: 5 s.
    pub max_backoff: Duration,
    /// How long an event is retried before it is dropped. Default: 1 h.
    pub retry_for: Duration,
    /// How many per-object series the metrics keep. Default: 10,000.
    pub max_series: usize,
    /// How long such a series lasts after its last event. Default: 1 h.
    pub series_ttl: Duration,
}

impl Default for Config {
    fn default() -> Self {
        let hour = Duration::from_hours(1);
        let mut names = ["POD_NAME", "HOSTNAME"].into_iter().flat_map(env::var);
        Self {
            api: EventApi::default(),
            controller: None,
            instance: names.find(|name| !name.is_empty()),
            capacity: 10_000,
            coalesce_for: Duration::from_secs(3),
            remember_for: hour,
            distinct_messages: 50,
            distinct_window: Duration::from_mins(10),
            requests_per_second: 50,
            burst: 200,
            concurrency: 4,
            request_timeout: Duration::from_secs(15),
            max_backoff: Duration::from_secs(5),
            retry_for: hour,
            max_series: 10_000,
            series_ttl: hour,
        }
    }
}

impl Config {
    /// Mends values that would stall delivery, or overflow a clock as `Duration::MAX` does.
    pub(crate) fn workable(mut self) -> Self {
        self.capacity = self.capacity.max(1);
        self.concurrency = self.concurrency.max(1);
        self.requests_per_second = self.requests_per_second.max(1);
        self.controller = self.controller.filter(|name| !name.is_empty());
        self.instance = self.instance.filter(|name| !name.is_empty());
        for duration in [&mut self.coalesce_for, &mut self.remember_for, &mut self.max_backoff] {
            *duration = (*duration).min(Duration::from_hours(24 * 365));
        }
        self
    }
}
