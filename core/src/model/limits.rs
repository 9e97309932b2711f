//! What the API server accepts.

/// The most that events.k8s.io/v1 takes in a message.
pub const MAX_MESSAGE_BYTES: usize = 1024;
/// The most that it takes in a reason or an action.
pub const MAX_REASON_BYTES: usize = 128;
