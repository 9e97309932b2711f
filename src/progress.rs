//! A bar for a scan that takes a while.

use std::time::{Duration, Instant};

use evcat_scan::{OnProgress, Progress};
use indicatif::{ProgressBar, ProgressDrawTarget};

/// A scan that ends sooner shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(300);

pub fn shown_during<T>(work: impl FnOnce(OnProgress<'_>) -> T) -> T {
    let started = Instant::now();
    let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden());
    let outcome = work(&|progress| match progress {
        Progress::Found(files) => bar.inc_length(files as u64),
        Progress::Read => {
            if started.elapsed() > QUIET_TIME && bar.is_hidden() {
                // It stays hidden unless standard error is a terminal.
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        }
    });
    bar.finish_and_clear();
    outcome
}
