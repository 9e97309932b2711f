//! Waits on conditions.

use std::fmt::Debug;
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_mins(2);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Polls until `attempt` succeeds. If it never does, its last error fails the test.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(why) => assert!(Instant::now() < deadline, "gave up waiting: {why}"),
        }
        thread::sleep(POLL_INTERVAL);
    }
}

/// Polls until `read` gives `expected`.
#[track_caller]
pub fn eventually_equals<T: PartialEq<E> + Debug, E: Debug + ?Sized>(
    mut read: impl FnMut() -> T,
    expected: &E,
) {
    eventually(|| match read() {
        found if found == *expected => Ok(()),
        found => Err(format!("expected {expected:#?}, found {found:#?}")),
    });
}
