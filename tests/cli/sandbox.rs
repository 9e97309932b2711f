//! An empty folder to run evcat in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use evcat_test_support::program::{Run, run};
use serde_json::Value;
use tempfile::TempDir;

pub const CATALOG: &str = "catalog/widget.yaml";
pub const AWKWARD: &str = include_str!("../fixtures/awkward.yaml");
/// The smallest catalog. Its one event starts on line 7, and more keys of it can be appended.
pub const SMALLEST: &str = "\
version: 1
controller: widget-controller
kind: Widget
groups:
  - name: Lifecycle
    events:
      - reason: WidgetReady
        type: Normal
        trigger: Every replica is serving
        message: \"Widget {name} is ready\"
";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Holds a file of the repository to `wanted`. With `EVCAT_BLESS` set, it is written instead.
#[track_caller]
pub fn assert_blessed(file: &str, wanted: &str) {
    let path = repository().join(file);
    if std::env::var_os("EVCAT_BLESS").is_some() {
        return fs::write(path, wanted).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    let difference = stored.lines().zip(wanted.lines()).find(|(stored, wanted)| stored != wanted);
    let cure = "if that is meant, run `EVCAT_BLESS=1 cargo test --test cli`";
    assert!(stored == wanted, "{file} differs at {difference:#?}; {cure}");
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("evcat é ").tempdir().unwrap())
    }

    pub fn with_catalog(text: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::empty();
        sandbox.write(CATALOG, text);
        sandbox
    }

    pub fn with_fixture(name: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.copy(&format!("tests/fixtures/{name}"), "");
        sandbox
    }

    pub fn with_glance() -> Self {
        let sandbox = Self::empty();
        sandbox.copy("catalog", "catalog");
        sandbox
    }

    /// Copies a folder of the repository.
    pub fn copy(&self, from: &str, to: &str) {
        for entry in fs::read_dir(repository().join(from)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let (from, to) = (format!("{from}/{name}"), format!("./{to}/{name}"));
            match fs::read(repository().join(&from)) {
                Ok(bytes) => self.write(&to, bytes),
                Err(_) => self.copy(&from, &to),
            }
        }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no {from:?} in {file}");
        self.write(file, text.replace(from, to));
    }

    /// A command line, split at spaces, to run here.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap();
        let mut command =
            Command::new(if program == "evcat" { env!("CARGO_BIN_EXE_evcat") } else { program });
        command.args(words).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        run(&mut self.command(line))
    }

    #[track_caller]
    pub fn render(&self, target: &str) -> String {
        self.run(&format!("evcat render {target} {CATALOG}")).exits(0).stdout
    }

    #[track_caller]
    pub fn model(&self) -> Value {
        json(&self.render("json"))
    }

    /// Each diagnostic of an evcat command as `code line:column`.
    #[track_caller]
    pub fn findings(&self, line: &str) -> Vec<String> {
        let report = json(&self.run(&format!("{line} --format json")).stdout);
        let summary = |found: &Value| match found["line"].as_u64() {
            Some(line) => format!("{} {line}:{}", found["code"].as_str().unwrap(), found["column"]),
            None => {
                format!("{} {}", found["code"].as_str().unwrap(), found["file"].as_str().unwrap())
            }
        };
        report["diagnostics"].as_array().unwrap().iter().map(summary).collect()
    }
}

#[track_caller]
pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

#[track_caller]
pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}
