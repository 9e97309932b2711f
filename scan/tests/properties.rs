//! On generated source the scan returns, misses nothing without listing a site, and invents nothing.
//!
//! Many of the circles would not compile, as is the case with code that someone is still editing.

mod support;

use std::collections::BTreeSet;

use evcat_scan::{Location, Report};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const RECORD: &str = "import \"k8s.io/client-go/tools/record\"";
const EVENTS: &str = "use kube::runtime::events::{Event, EventType, Recorder};";
const PUBLISH: &str = "r.publish(&Event { type_: EventType::Normal, reason: reason.into(), \
    note: None, action: \"Tend\".into(), secondary: None }, o);";

/// A package or module. Its constant, types and wrapper stand for those of `next`, unless it `ends` the way.
#[derive(Clone, Debug)]
struct Part {
    next: usize,
    import: Import,
    ends: bool,
    /// In Rust, the module that declares it. Any but an earlier one means the crate's root.
    parent: usize,
}

#[derive(Clone, Copy, Debug)]
enum Import {
    Named,
    Alias,
    Glob,
}

fn parts() -> impl Strategy<Value = Vec<Part>> {
    (1..9_usize).prop_flat_map(|count| {
        let import = proptest::sample::select(vec![Import::Named, Import::Alias, Import::Glob]);
        let part = (0..count, import, proptest::bool::weighted(0.3), 0..count)
            .prop_map(|(next, import, ends, parent)| Part { next, import, ends, parent });
        proptest::collection::vec(part, count)
    })
}

/// Where the way from `start` ends, unless it goes round in a circle.
fn end_of(parts: &[Part], start: usize) -> Option<usize> {
    let way = std::iter::successors(Some(start), |&at| Some(parts[at].next));
    way.take(parts.len()).find(|&at| parts[at].ends)
}

/// Source files, and one more whose lines are each known to emit a reason or not.
struct Project {
    files: Vec<(String, String)>,
    top: &'static str,
    lines: Vec<(String, Option<String>)>,
}

impl Project {
    fn go() -> Self {
        let files = vec![("go.mod".to_owned(), "module example.org/widget\n".to_owned())];
        Self { files, top: "widget.go", lines: vec![(format!("package widget; {RECORD}"), None)] }
    }

    fn rust() -> Self {
        let files = vec![("Cargo.toml".to_owned(), "[package]\nname = \"widget\"\n".to_owned())];
        Self { files, top: "src/lib.rs", lines: vec![(EVENTS.to_owned(), None)] }
    }

    fn line(&mut self, code: impl Into<String>) {
        self.lines.push((code.into(), None));
    }

    fn plant(&mut self, code: String, reason: Option<String>) {
        self.lines.push((code, reason));
    }

    fn scan(&self) -> Report {
        let lines: Vec<_> = self.lines.iter().map(|(code, _)| code.as_str()).collect();
        let top = (self.top.to_owned(), lines.join("\n") + "\n");
        support::scanned(self.files.iter().chain([&top]).map(|(name, text)| (name, text)))
    }

    /// The reasons that are missed must pass `is_excused`, which gets a listed site and their line.
    #[track_caller]
    fn assert_scanned(&self, is_excused: impl Fn(&Location, usize) -> bool) {
        let report = self.scan();
        let unread: Vec<_> = report.skipped.iter().map(|file| &file.why).collect();
        assert!(unread.is_empty(), "unread: {unread:?}");
        let found: BTreeSet<_> = report.sites.iter().map(|site| &site.reason).collect();
        let planted: BTreeSet<_> =
            self.lines.iter().filter_map(|(_, reason)| reason.as_ref()).collect();
        assert!(found.is_subset(&planted), "invented: {:?}", &found - &planted);
        for (line, (code, reason)) in (1..).zip(&self.lines) {
            let is_listed = report.unresolved.iter().any(|site| is_excused(&site.location, line));
            let is_found = reason.as_ref().is_none_or(|reason| found.contains(reason));
            assert!(is_found || is_listed, "missed in silence: {code}");
        }
    }

    #[track_caller]
    fn assert_found_or_listed_at_the_caller(&self) {
        self.assert_scanned(|site, line| site.file.ends_with(self.top) && site.line == line);
    }

    #[track_caller]
    fn assert_found_or_listed(&self) {
        self.assert_scanned(|_, _| true);
    }
}

fn go_package(at: usize, part: &Part) -> String {
    let next = part.next;
    let (import, prefix) = match part.import {
        Import::Named => ("", format!("p{next}.")),
        Import::Alias => ("onward", "onward.".to_owned()),
        Import::Glob => (".", String::new()),
    };
    let (own, emit) = if part.ends {
        let own = format!(
            "const Reason{at} = \"Constant{at}\"
            type Recorder{at} = record.EventRecorder
            func (b *Base{at}) Tell(r Recorder{at}, o any, reason string) {{ Send{at}(r, o, reason) }}"
        );
        (own, "r.Event(o, \"Normal\", reason, \"m\")")
    } else {
        let own = format!(
            "const Reason{at} = {prefix}Reason{next}\ntype Recorder{at} = {prefix}Recorder{next}"
        );
        (own, "")
    };
    format!(
        "package p{at}; {RECORD}; import {import} \"example.org/widget/p{next}\"
        {own}
        type Base{at} struct {{ *{prefix}Base{next} }}
        func Send{at}(r Recorder{at}, o any, reason string) {{
            {emit}
            if o != nil {{ {prefix}Send{next}(r, o, reason) }}
        }}
        func Drop{at}(r Recorder{at}, o any, reason string) {{ {prefix}Drop{next}(r, o, reason) }}\n"
    )
}

fn go_packages(parts: &[Part]) -> Project {
    let mut project = Project::go();
    for (at, part) in parts.iter().enumerate() {
        project.files.push((format!("p{at}/p{at}.go"), go_package(at, part)));
        project.line(format!("import \"example.org/widget/p{at}\""));
    }
    for at in 0..parts.len() {
        let end = end_of(parts, at);
        project.line(format!("func Sync{at}(r record.EventRecorder, o any, b *p{at}.Base{at}) {{"));
        project.plant(
            format!("r.Event(o, \"Normal\", p{at}.Reason{at}, \"m\")"),
            end.map(|end| format!("Constant{end}")),
        );
        project.plant(format!("b.Tell(r, o, \"Told{at}\")"), end.map(|_| format!("Told{at}")));
        project
            .plant(format!("p{at}.Send{at}(r, o, \"Sent{at}\")"), end.map(|_| format!("Sent{at}")));
        project.line(format!("p{at}.Drop{at}(r, o, \"Dropped{at}\") }}"));
    }
    project
}

fn parent_of(parts: &[Part], at: usize) -> Option<usize> {
    Some(parts[at].parent).filter(|&parent| parent < at)
}

fn path_of(parts: &[Part], at: usize) -> String {
    let above = parent_of(parts, at).map_or("crate".to_owned(), |parent| path_of(parts, parent));
    format!("{above}::m{at}")
}

fn declarations(parts: &[Part], parent: Option<usize>) -> String {
    let children = (0..parts.len()).filter(|&at| parent_of(parts, at) == parent);
    children.map(|at| format!("pub mod m{at};")).collect::<Vec<_>>().join(" ")
}

fn rust_module(parts: &[Part], at: usize) -> String {
    let Part { next, import, ends, .. } = parts[at];
    let path = path_of(parts, next);
    let items = |prefix: &str| {
        let (reason, recorder, emit) = if ends {
            (format!("\"Constant{at}\""), "Recorder".to_owned(), PUBLISH)
        } else {
            (format!("{prefix}REASON{next}"), format!("{prefix}Recorder{next}"), "")
        };
        format!(
            "pub const REASON{at}: &str = {reason};
            pub type Recorder{at} = {recorder};
            pub fn send{at}(r: &Recorder{at}, o: &Object, reason: &str) {{
                {emit}
                if again() {{ {prefix}send{next}(r, o, reason); }}
            }}
            pub fn drop{at}(r: &Recorder{at}, o: &Object, reason: &str) {{ {prefix}drop{next}(r, o, reason); }}"
        )
    };
    let body = match import {
        Import::Named if ends => items(&format!("{path}::")),
        Import::Named => format!(
            "pub use {path}::{{REASON{next} as REASON{at}, Recorder{next} as Recorder{at}, \
            send{next} as send{at}, drop{next} as drop{at}}};"
        ),
        Import::Alias => format!("use {path} as onward;\n{}", items("onward::")),
        Import::Glob => format!("pub use {path}::*;\n{}", items("")),
    };
    format!("{EVENTS}\n{}\n{body}\n", declarations(parts, Some(at)))
}

fn rust_modules(parts: &[Part]) -> Project {
    let mut project = Project::rust();
    let stray =
        format!("fn stray(r: &Recorder, o: &Object) {{ let reason = \"Stray\"; {PUBLISH} }}");
    project.files.push(("src/undeclared.rs".to_owned(), format!("{EVENTS}\n{stray}\n")));
    project.line(declarations(parts, None));
    project.line(format!("fn emit(r: &Recorder, o: &Object, reason: &str) {{ {PUBLISH} }}"));
    for at in 0..parts.len() {
        let (path, end) = (path_of(parts, at), end_of(parts, at));
        let file = path.replace("crate", "src").replace("::", "/");
        let ending = if at.is_multiple_of(2) { ".rs" } else { "/mod.rs" };
        project.files.push((file + ending, rust_module(parts, at)));
        project.line(format!("pub fn sync{at}(r: &Recorder, o: &Object) {{"));
        project.plant(
            format!("emit(r, o, {path}::REASON{at});"),
            end.map(|end| format!("Constant{end}")),
        );
        project.plant(
            format!("{path}::send{at}(r, o, \"Sent{at}\");"),
            end.map(|_| format!("Sent{at}")),
        );
        project.line(format!("{path}::drop{at}(r, o, \"Dropped{at}\"); }}"));
    }
    project
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(100) })]

    #[test]
    fn go_packages_that_name_each_other_hide_and_invent_nothing(parts in parts()) {
        go_packages(&parts).assert_found_or_listed_at_the_caller();
    }

    #[test]
    fn rust_modules_that_name_each_other_hide_and_invent_nothing(parts in parts()) {
        rust_modules(&parts).assert_found_or_listed_at_the_caller();
    }
}

/// Wrappers in both languages, each of which has the body that `body` makes of a call's start.
fn wrappers(levels: usize, body: impl Fn(&str) -> String) -> [Project; 2] {
    let (mut go, mut rust) = (Project::go(), Project::rust());
    let go_head = "(r record.EventRecorder, o any, reason, m string)";
    let rust_head = "(r: &Recorder, o: &Object, reason: &str, m: String)";
    go.line(format!("func w0{go_head} {{ r.Event(o, \"Normal\", reason, m) }}"));
    rust.line(format!("fn w0{rust_head} {{ {} }}", PUBLISH.replacen("None", "Some(m)", 1)));
    for level in 1..=levels {
        let body = body(&format!("w{}(r, o, reason", level - 1));
        go.line(format!("func w{level}{go_head} {{ {body} }}"));
        rust.line(format!("fn w{level}{rust_head} {{ {body} }}"));
    }
    let call = format!("{{ w{levels}(r, o, \"Deep\", m) }}");
    go.plant(format!("func Sync{go_head} {call}"), Some("Deep".to_owned()));
    rust.plant(format!("pub fn sync{rust_head} {call}"), Some("Deep".to_owned()));
    [go, rust]
}

#[test]
fn a_long_chain_of_wrappers_is_followed_or_listed() {
    for levels in [64, 300] {
        for project in wrappers(levels, |call| format!("{call}, m)")) {
            project.assert_found_or_listed();
        }
    }
}

#[test]
fn wrappers_that_each_call_the_next_twice_are_followed_or_listed() {
    let body =
        |call: &str| format!("if again() {{ {call}, m + \"a\") }} else {{ {call}, m + \"b\") }}");
    for project in wrappers(40, body) {
        project.assert_found_or_listed();
    }
}

#[test]
fn every_branch_of_a_long_else_if_is_followed_or_listed() {
    let (mut go, mut rust) = (Project::go(), Project::rust());
    go.line("func Sync(r record.EventRecorder, o any, name string) { if name == \"\" {");
    rust.line("pub fn sync(r: &Recorder, o: &Object, name: &str) { if name == \"\" {");
    for branch in 0..400 {
        let (head, reason) =
            (format!("}} else if name == \"{branch}\" {{"), format!("Branch{branch}"));
        let emit = format!("r.Event(o, \"Normal\", \"{reason}\", \"m\")");
        go.plant(format!("{head} {emit}"), Some(reason.clone()));
        rust.plant(format!("{head} let reason = \"{reason}\"; {PUBLISH}"), Some(reason));
    }
    for mut project in [go, rust] {
        project.line("} }");
        project.assert_found_or_listed();
    }
}
