//! `init`, `explain`, and what all commands have in common.

use std::process::Stdio;

use evcat_test_support::program::run;

use crate::sandbox::{Sandbox, json};

#[test]
fn init_gives_a_project_that_passes_and_overwrites_nothing() {
    let sandbox = Sandbox::empty();
    sandbox.run("evcat check").exits(2).says("evcat init");
    sandbox.run("evcat init --controller a:b").exits(2).says("controller-name");
    sandbox.run("evcat init --kind Database").exits(0).says("evcat generate");
    let catalog = sandbox.read("catalog/database.yaml");
    let schema =
        catalog.lines().next().unwrap().strip_prefix("# yaml-language-server: $schema=").unwrap();
    assert_eq!(sandbox.read(&format!("catalog/{schema}")), sandbox.run("evcat schema").stdout);
    sandbox.run("evcat generate").exits(0);
    sandbox.run("evcat check --deny-warnings").exits(0);
    sandbox.run("evcat init").exits(2).says("already exists");
}

#[test]
fn explain_takes_a_reason_a_message_or_a_line() {
    let sandbox = Sandbox::with_glance();
    let explain = |text: &str| run(sandbox.command("evcat explain").arg(text));
    explain("dbsyncfailed")
        .exits(0)
        .says("The db-sync Job failed")
        .says("GlanceDBSyncFailed (critical)")
        .says("source");
    explain("Upgrade from 2024.2 to 2026.1 is not sequential")
        .exits(0)
        .says("UpgradePathInvalid")
        .says("from = 2024.2");
    explain("2m (x3)   Warning   ExpandFailed   glance/a   Expand job j failed: b  c")
        .exits(0)
        .says("error = b  c");
    explain("SchemaDriftDetected").exits(0).says("never fires");
    explain("DBSyncFaild").exits(1).says("did you mean `DBSyncFailed`?");

    let text = "Failed to parse installed release \"x\": bad";
    let found =
        json(&run(sandbox.command("evcat explain --format json").arg(text)).exits(0).stdout);
    assert_eq!(found["matches"][0]["variant"], "installed");
    assert_eq!(found["matches"][0]["values"], serde_json::json!({"release": "x", "error": "bad"}));
}

#[test]
fn wrong_usage_and_missing_files_exit_with_2() {
    let sandbox = Sandbox::with_glance();
    sandbox.run("evcat validate absent.yaml").exits(2).says("cannot read absent.yaml");
    sandbox.run("evcat generate --only rusty").exits(2).says("rust");
    sandbox.run("evcat --project absent.yaml check").exits(2).says("absent.yaml");
    sandbox
        .run("evcat validate catalog/shared/upgrade.yaml")
        .exits(1)
        .says("shared group, not a catalog");
    sandbox.run("evcat completions bash").exits(0).says("--deny-warnings");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::with_glance();
    for (line, status) in [
        ("schema", 0),
        ("completions zsh", 0),
        ("render rust catalog/glance.yaml", 0),
        ("check", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(&format!("evcat {line}"));
        command.stdout(Stdio::from(writer.try_clone().unwrap())).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
}
