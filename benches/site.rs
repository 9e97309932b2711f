//! `evcat site` for Glance, and for 50 controllers of 100 reasons beside `cp` of the result.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use evcat_test_support::measure::{Cost, Targets, cost, typical};

const THINGS: [&str; 10] = [
    "Backup",
    "Certificate",
    "Database",
    "Ingress",
    "Job",
    "Quota",
    "Replica",
    "Schema",
    "Secret",
    "Volume",
];
const OUTCOMES: [&str; 10] = [
    "Created", "Deleted", "Failed", "Invalid", "Lost", "Moved", "Paused", "Resized", "Resumed",
    "Synced",
];

fn catalog(number: usize) -> String {
    let mut text = format!(
        "version: 1\ncontroller: service{number}-controller\nkind: Service{number}\ngroups:\n"
    );
    let mut alerts = "alerts:\n".to_owned();
    for (index, thing) in THINGS.into_iter().enumerate() {
        writeln!(text, "  - name: {thing}\n    events:").unwrap();
        for outcome in OUTCOMES {
            let trigger =
                format!("The `{thing}` of service {number} was {outcome} after its owner changed");
            let message = format!("{thing} {{name}} {outcome} in {{namespace}}: {{detail}}");
            let reason = format!("Service{number}{thing}{outcome}");
            writeln!(text, "      - {{reason: {reason}, type: Warning, trigger: '{trigger}', message: '{message}'}}").unwrap();
        }
        if index < 3 {
            let reason = format!("Service{number}{thing}Failed");
            writeln!(
                alerts,
                "  - {{name: {reason}, reasons: [{reason}], severity: warning, summary: It failed}}"
            )
            .unwrap();
        }
    }
    text + &alerts
}

fn five_runs(command: impl Fn(&Path) -> Command) -> Cost {
    let run = |_| {
        let out = tempfile::tempdir().unwrap();
        cost(&mut command(out.path()))
    };
    typical(&(0..5).map(run).collect::<Vec<_>>())
}

fn site(project: &Path, out: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evcat"));
    command.args(["site", "--out"]).arg(out).current_dir(project);
    command
}

fn main() -> ExitCode {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("large-site");
    fs::create_dir_all(project.join("catalog")).unwrap();
    fs::write(project.join("evcat.yaml"), "version: 1\n").unwrap();
    for number in 0..50 {
        fs::write(project.join(format!("catalog/service{number}.yaml")), catalog(number)).unwrap();
    }
    let glance = five_runs(|out| site(Path::new(env!("CARGO_MANIFEST_DIR")), out));
    let large = five_runs(|out| site(&project, out));

    // This one stays, for trying its search in a browser.
    let kept = project.join("public");
    cost(&mut site(&project, &kept));
    let copy = five_runs(|out| {
        let mut command = Command::new("cp");
        command.arg("-r").arg(&kept).arg(out);
        command
    });
    let index_kib = fs::metadata(kept.join("searchindex.js")).unwrap().len() / 1024;
    let ratio = large.time.div_duration_f64(copy.time);
    println!(
        "{}: {:.0} MiB to build, {ratio:.1} times `cp -r`, search index {index_kib} KiB",
        kept.display(),
        large.peak_mib
    );
    let mut targets = Targets::default();
    targets.at_most("seconds for Glance and the manual", glance.time.as_secs_f64(), 1.0);
    targets.at_most("seconds for 50 controllers", large.time.as_secs_f64(), 10.0);
    targets.verdict()
}
