//! Time and memory, for benchmarks.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, process};

use wait4::Wait4;

const MIB: f64 = 1024.0 * 1024.0;

/// What one run of a program cost.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Wall time.
    pub time: Duration,
    /// Time on all cores, in the program and in the kernel.
    pub cpu: Duration,
    /// Peak resident memory.
    pub peak_mib: f64,
}

/// Runs `command`, which must succeed.
pub fn cost(command: &mut Command) -> Cost {
    cost_with_status(command, 0)
}

/// Runs `command`, which must exit with `status`.
#[allow(clippy::cast_precision_loss, clippy::zombie_processes)] // `wait4` waits.
pub fn cost_with_status(command: &mut Command, status: i32) -> Cost {
    let start = Instant::now();
    let used =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert_eq!(used.status.code(), Some(status), "{command:?}");
    let cpu = used.rusage.utime + used.rusage.stime;
    Cost { time: start.elapsed(), cpu, peak_mib: used.rusage.maxrss as f64 / MIB }
}

/// The median time and the highest peak.
pub fn typical(costs: &[Cost]) -> Cost {
    Cost {
        time: percentile(&mut costs.iter().map(|cost| cost.time).collect::<Vec<_>>(), 50),
        cpu: percentile(&mut costs.iter().map(|cost| cost.cpu).collect::<Vec<_>>(), 50),
        peak_mib: costs.iter().map(|cost| cost.peak_mib).fold(0.0, f64::max),
    }
}

/// The time that `percent` of the samples stay within.
pub fn percentile(samples: &mut [Duration], percent: usize) -> Duration {
    samples.sort();
    samples[(samples.len() * percent / 100).min(samples.len() - 1)]
}

/// A field of a Linux process's status, such as `VmRSS` or `VmHWM`, in MiB.
pub fn memory_mib(pid: u32, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

/// Prints each figure beside its target, and fails the benchmark at the end if one was missed.
#[derive(Default)]
pub struct Targets {
    missed: usize,
}

impl Targets {
    /// Holds `value` to at most `limit`.
    pub fn at_most(&mut self, what: &str, value: f64, limit: f64) {
        self.report(what, value, &format!("at most {limit}"), value <= limit);
    }

    /// Holds `value` to at least `limit`.
    pub fn at_least(&mut self, what: &str, value: f64, limit: f64) {
        self.report(what, value, &format!("at least {limit}"), value >= limit);
    }

    fn report(&mut self, what: &str, value: f64, target: &str, is_met: bool) {
        self.missed += usize::from(!is_met);
        println!("{} {what}: {value:.2} ({target})", if is_met { "met   " } else { "MISSED" });
    }

    /// The benchmark's exit status.
    pub fn verdict(&self) -> process::ExitCode {
        if self.missed == 0 { process::ExitCode::SUCCESS } else { process::ExitCode::FAILURE }
    }
}
