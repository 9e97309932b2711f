//! What excuses a finding, and what is said of an excuse that excuses nothing.

use crate::sandbox::{CATALOG, SMALLEST, Sandbox};
use crate::scan::go_file;
use crate::source_drift::{READY, project};

/// The codes of what `check` finds.
#[track_caller]
pub fn codes(sandbox: &Sandbox) -> Vec<String> {
    let code = |found: String| found.split(' ').next().unwrap().to_owned();
    sandbox.findings("evcat check").into_iter().map(code).collect()
}

#[test]
fn a_comment_excuses_the_lints_that_it_names_on_one_line() {
    let extra = READY.replace("Ready", "Gone");
    let cases: [(String, &[&str]); 7] = [
        (format!("{extra} // evcat:ignore"), &[]),
        (format!("{extra} /* evcat:ignore */"), &[]),
        (format!("{extra} // evcat:ignore only in debug builds"), &[]),
        (format!("{extra} // evcat:ignore -- debug_only is set"), &[]),
        (format!("// evcat:ignore uncatalogued-reason: only in debug builds\n{extra}"), &[]),
        (format!("// evcat:ignore wrong-type\n{extra}"), &["idle-excuse", "uncatalogued-reason"]),
        (format!("{extra} // evcat:ignore\n{extra}"), &["uncatalogued-reason"]),
    ];
    for (body, expected) in cases {
        assert_eq!(codes(&project(&format!("{READY}\n{body}"))), expected, "{body}");
    }
}

#[test]
fn a_misspelt_lint_in_a_comment_excuses_nothing() {
    let reworded = READY.replace("is ready", "is up");
    for slip in [
        "wrong_message",
        "wrongmessage",
        "WrongMessage",
        "wrong message",
        "wrong-mesage",
        "message",
        "`wrong_type`",
    ] {
        let sandbox = project(&format!("{reworded} // evcat:ignore {slip}"));
        assert_eq!(codes(&sandbox), ["wrong-message", "idle-excuse"], "{slip}");
    }
    project(&format!("{reworded} // evcat:ignore wrong_message"))
        .run("evcat check")
        .exits(1)
        .says("did you mean `wrong-message`?");
}

#[test]
fn a_comment_that_may_try_to_name_a_lint_excuses_all_and_gets_a_note() {
    let reworded = READY.replace("is ready", "is up");
    for words in ["wrongmsg", "msg", "unknown reason", "msg: it is old", "wrongmsg as it is old"] {
        let sandbox = project(&format!("{reworded} // evcat:ignore {words}"));
        assert_eq!(codes(&sandbox), ["broad-excuse"], "{words}");
        sandbox.run("evcat check --deny-warnings").exits(0).says("`evcat:ignore wrong-message`");
    }
    assert_eq!(codes(&project(&format!("{reworded} // evcat:ignore -- msg"))), [""; 0]);
}

fn with_variants(first: &str, second: &str) -> Sandbox {
    let call = |text| format!(r#"r.Event(o, "Normal", "WidgetReady", "{text}")"#);
    let sandbox = project(&format!("{}\n{}", call(first), call(second)));
    let variants = "variants:
          cold: {message: Started cold, allow: [wrong-message, wrong-type, unemitted-reason]}
          warm: {message: Resumed from the cache}";
    sandbox.edit(CATALOG, "message: \"Widget {name} is ready\"", variants);
    sandbox
}

#[test]
fn an_allow_on_one_variant_does_not_excuse_its_siblings() {
    with_variants("Started very cold", "Resumed from the cache")
        .run("evcat check --deny-warnings")
        .exits(0);
    // The second is more like the excused variant than like its own.
    for (first, second) in
        [("Started cold", "Started warm"), ("Started very cold", "Started so warm")]
    {
        with_variants(first, second)
            .run("evcat check")
            .exits(1)
            .says(&format!("`WidgetReady`: {second}"));
    }
    let sandbox = with_variants("Started cold", "Resumed from the cache");
    sandbox.edit(
        "src/widget.go",
        r#"Normal", "WidgetReady", "Res"#,
        r#"Warning", "WidgetReady", "Res"#,
    );
    sandbox.run("evcat check").exits(1).says("error[wrong-type]");
    sandbox.write("src/widget.go", go_file(""));
    sandbox.run("evcat check").exits(1).says("error[unemitted-reason]");
}

#[test]
fn each_kind_of_idle_excuse_is_a_note() {
    let sandbox = project(&format!("{READY} // evcat:ignore\n// evcat:emits WidgetReady\n{READY}"));
    sandbox.write(
        CATALOG,
        format!("{SMALLEST}        allow: [reason-case, wrong-message, unseen-reason]\n"),
    );
    sandbox.write(
        "evcat.yaml",
        sandbox.read("evcat.yaml") + "lints: {todo: allow, wrong-type: allow}\n",
    );
    assert_eq!(sandbox.findings("evcat validate"), ["idle-excuse 11:17", "idle-excuse 5:9"]);
    let places =
        ["11:17", "5:9", "11:30", "5:22", "6:69", "7:4"].map(|at| format!("idle-excuse {at}"));
    assert_eq!(sandbox.findings("evcat check"), places);
    sandbox.run("evcat check --deny-warnings").exits(0);
}

#[test]
fn an_allow_in_a_shared_file_is_idle_only_if_no_catalog_needs_it() {
    let sandbox = Sandbox::empty();
    let shared = "version: 1\nname: S\nallow: [reason-case]\nevents:
  - {reason: lower, type: Normal, trigger: t}\n  - {reason: Upper, type: Normal, trigger: t}\n";
    sandbox.write("catalog/shared/s.yaml", shared);
    for (name, only) in [("a", "Upper"), ("b", "lower")] {
        let groups = format!("groups: [{{use: shared/s.yaml, only: {only}}}]");
        sandbox.write(
            &format!("catalog/{name}.yaml"),
            format!("version: 1\ncontroller: {name}\nkind: K\n{groups}\n"),
        );
    }
    assert_eq!(sandbox.findings("evcat validate"), [""; 0]);
    assert_eq!(sandbox.findings("evcat validate catalog/a.yaml"), [""; 0]);
    sandbox.edit("catalog/b.yaml", "lower", "Upper");
    assert_eq!(sandbox.findings("evcat validate"), ["idle-excuse 3:9"]);
}

const UNKNOWN: &str = r#"r.Event(o, "Normal", name, "Widget "+name+" is ready")"#;

#[test]
fn check_says_what_it_could_not_verify() {
    let sandbox = project(UNKNOWN);
    sandbox.write("src/broken.go", "package widget\nfunc (( {\n");
    sandbox.write("catalog/gadget.yaml", SMALLEST);
    assert_eq!(
        codes(&sandbox),
        ["unscanned-catalog", "unemitted-reason", "unparsed-source", "unresolved-site"]
    );
    sandbox
        .run("evcat check")
        .exits(0)
        .says("src/widget.go:6")
        .says("not verified: 1 unresolved site, 1 unread file, 1 unscanned catalog");
}

#[test]
fn a_comment_settles_an_unresolved_site() {
    let cases: [(&str, &[&str]); 7] = [
        ("WidgetReady", &[]),
        ("WidgetReady (Normal) -- the name is a constant of the caller", &[]),
        ("WidgetReady, Updated Route", &["uncatalogued-reason"]),
        ("Other", &["unemitted-reason", "uncatalogued-reason"]),
        ("nothing", &["unemitted-reason"]),
        ("WidgetReady (Warning)", &["unemitted-reason", "idle-excuse", "unresolved-site"]),
        ("", &["unemitted-reason", "idle-excuse", "unresolved-site"]),
    ];
    for (list, expected) in cases {
        assert_eq!(
            codes(&project(&format!("// evcat:emits {list}\n{UNKNOWN}"))),
            expected,
            "{list}"
        );
    }
    let settled = project(&format!("{UNKNOWN} // evcat:emits WidgetReady"));
    assert!(!settled.run("evcat check --deny-warnings").exits(0).stdout.contains("not verified"));
    settled.edit("src/widget.go", "Normal", "Warning");
    assert_eq!(codes(&settled), ["wrong-type"]);
    project(&format!("{UNKNOWN} // evcat:emits nothing")).run("evcat check").exits(1);
}
