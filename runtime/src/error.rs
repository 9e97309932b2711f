/// Why an event did not reach the API server.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The queue was full, and this event was the one to go.
    #[error("the event queue is full; raise Config::capacity or Config::requests_per_second")]
    QueueFull,
    /// The controller's RBAC does not let it write events.
    #[error("{0}; grant `create` and `patch` on `events` in the API group that this names")]
    Forbidden(String),
    /// The object's namespace is being deleted, or is gone.
    #[error(
        "the namespace {0} is terminating or gone; delete objects before their namespace to keep their last events"
    )]
    NamespaceGone(String),
    /// The API server refused the event as it is.
    #[error("the API server rejected the event: {0}")]
    Rejected(String),
    /// Every attempt within [`Config::retry_for`](crate::Config::retry_for) failed.
    #[error("gave up on the API server: {0}")]
    Unavailable(String),
    /// [`Recorder::flush`](crate::Recorder::flush) ran out of time. The events are still queued.
    #[error("events are still waiting for the API server")]
    TimedOut,
    /// The Tokio runtime that delivers events has shut down.
    #[error("the recorder's task has stopped; flush before the runtime shuts down")]
    Stopped,
}

impl Error {
    /// The values of the `cause` label.
    pub(crate) const CAUSES: [&str; 6] =
        ["queue_full", "forbidden", "namespace_gone", "rejected", "unavailable", "stopped"];

    pub(crate) fn cause(&self) -> &'static str {
        match self {
            Self::QueueFull => "queue_full",
            Self::Forbidden(_) => "forbidden",
            Self::NamespaceGone(_) => "namespace_gone",
            Self::Rejected(_) => "rejected",
            Self::Unavailable(_) | Self::TimedOut => "unavailable",
            Self::Stopped => "stopped",
        }
    }
}
