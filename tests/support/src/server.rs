//! Programs that run in the background until they are dropped.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::NamedTempFile;

use crate::program::run;
use crate::wait::eventually;

/// A running program. A failing test prints the end of its log.
pub struct Server {
    child: Child,
    name: String,
    log: NamedTempFile,
}

impl Server {
    /// Starts `command`. A missing program fails the test, and never skips it.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let output = || log.as_file().try_clone().unwrap();
        let name = command.get_program().display().to_string();
        match command.stdin(Stdio::null()).stdout(output()).stderr(output()).spawn() {
            Ok(child) => Self { child, name, log },
            Err(error) => {
                panic!("cannot start {name}: {error}; scripts/test installs what tests need")
            }
        }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that it has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap_or_default()).into_owned()
    }

    /// Fails the test if it has ended.
    #[track_caller]
    pub fn assert_running(&mut self) {
        assert_eq!(self.child.try_wait().unwrap(), None, "{} has ended", self.name);
    }

    /// Sends it a signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        run(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())])).exits(0);
    }

    /// Sends SIGTERM, and returns its exit status.
    pub fn terminate(mut self) -> Option<i32> {
        self.signal("TERM");
        eventually(|| {
            self.child.try_wait().unwrap().ok_or_else(|| format!("{} ignores SIGTERM", self.name))
        })
        .code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("--- {}\n{}", self.name, lines[lines.len().saturating_sub(12)..].join("\n"));
        }
    }
}

/// A free loopback address. Its port is below the range that outgoing connections take theirs from.
pub fn free_address() -> String {
    static HANDED_OUT: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());
    let mut handed_out = HANDED_OUT.lock().unwrap();
    let ports =
        (0..12_000).map(|offset| 20_000 + (std::process::id() % 120 * 100 + offset) % 12_000);
    let addresses =
        ports.filter(|port| handed_out.insert(*port)).map(|port| format!("127.0.0.1:{port}"));
    addresses.into_iter().find(|address| TcpListener::bind(address).is_ok()).unwrap()
}

/// The body of a plain HTTP GET, if its status is 200.
pub fn http_get(address: &str, path: &str) -> Result<String, String> {
    let fetch = || {
        let mut stream = TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(10)))?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes())?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply).map(|_| reply)
    };
    let reply = fetch().map_err(|error| format!("{address}{path}: {error}"))?;
    match reply.split_once("\r\n\r\n") {
        Some((head, body)) if head.split(' ').nth(1) == Some("200") => Ok(body.to_owned()),
        _ => Err(reply),
    }
}

/// The sum of the samples of `metric` whose labels hold `labels`, or `None` if there is none.
pub fn sample(metrics: &str, metric: &str, labels: &str) -> Option<f64> {
    let lines = metrics
        .lines()
        .filter(|line| line.split(['{', ' ']).next() == Some(metric) && line.contains(labels));
    lines
        .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
        .reduce(|sum: f64, value| sum + value)
}

/// A program of another package of this workspace, as built beside the running test or example.
#[track_caller]
pub fn workspace_program(name: &str) -> PathBuf {
    let path = env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name);
    assert!(path.exists(), "{name} is not built; test with --workspace");
    path
}
