//! `evcat scan` on 250,000 lines of Go, beside a bare parse of them on as many cores.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{fs, thread};

use evcat_test_support::measure::{Targets, cost, percentile, typical};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/go-shapes");

/// Ordinary code that emits nothing, which is most of a controller.
const PLAIN_FUNCTION: &str = r#"
// syncNUMBER brings one child up to date.
func (r *Reconciler) syncNUMBER(ctx context.Context, shelf *Shelf, wanted map[string]string) (int, error) {
	current, err := r.Client.Get(ctx, types.Name{Namespace: shelf.Namespace, Name: shelf.Name + "-NUMBER"})
	if err != nil && !errors.IsNotFound(err) {
		return 0, fmt.Errorf("getting child NUMBER of %s: %w", shelf.Name, err)
	}
	changed := 0
	for key, value := range wanted {
		if current.Labels[key] != value {
			current.Labels[key] = value
			changed++
		}
	}
	log.FromContext(ctx).Info("updating", "changed", changed)
	return changed, r.Client.Update(ctx, current)
}
"#;

/// Writes controllers with every shape of the tests' fixture, about 17 sites in 1,000 lines.
fn write_module(root: &Path, lines: usize) -> Vec<PathBuf> {
    let fixture = |file: &str| fs::read_to_string(Path::new(FIXTURE).join(file)).unwrap();
    let (mut files, mut written) = (Vec::new(), 0);
    let mut write = |file: String, text: String| {
        let path = root.join(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, &text)).unwrap();
        files.push(path);
        written += text.lines().count();
        written
    };
    for shared in ["shared/notify.go", "reasons/reasons.go"] {
        write(shared.to_owned(), fixture(shared));
    }
    for controller in 0..lines {
        for file in ["direct.go", "indirect.go"] {
            write(format!("c{controller}/{file}"), fixture(&format!("shelf/{file}")));
        }
        let plain = (0..50).map(|number| PLAIN_FUNCTION.replace("NUMBER", &number.to_string()));
        if write(
            format!("c{controller}/sync.go"),
            format!("package shelf\n{}", plain.collect::<String>()),
        ) >= lines
        {
            break;
        }
    }
    fs::write(root.join("go.mod"), "module example.org/shop\n").unwrap();
    files
}

fn bare_parse(files: &[PathBuf]) -> Duration {
    let (start, cores) = (Instant::now(), thread::available_parallelism().unwrap().get());
    thread::scope(|scope| {
        for share in files.chunks(files.len().div_ceil(cores)) {
            scope.spawn(move || {
                let mut parser = tree_sitter::Parser::new();
                parser.set_language(&tree_sitter_go::LANGUAGE.into()).unwrap();
                for file in share {
                    assert!(parser.parse(fs::read(file).unwrap(), None).is_some());
                }
            });
        }
    });
    start.elapsed()
}

fn main() -> ExitCode {
    let measure = |lines| {
        let dir = tempfile::tempdir().unwrap();
        let files = write_module(dir.path(), lines);
        let (mut scans, mut parses) = (Vec::new(), Vec::new());
        for _ in 0..7 {
            scans.push(cost(
                Command::new(env!("CARGO_BIN_EXE_evcat")).args(["scan", "."]).current_dir(&dir),
            ));
            parses.push(bare_parse(&files));
        }
        let (scan, parse) = (typical(&scans), percentile(&mut parses, 50));
        println!(
            "{lines} lines: scan {:.2?}, bare parse {parse:.2?}, {:.2} times",
            scan.time,
            scan.time.div_duration_f64(parse)
        );
        (scan, parse)
    };
    let ((small, _), (large, parse)) = (measure(25_000), measure(250_000));
    let mut targets = Targets::default();
    // Either bound will do, so that a slow machine is held to the parser's own speed.
    let limit = parse.mul_f64(1.5).max(Duration::from_secs(2));
    targets.at_most("seconds", large.time.as_secs_f64(), limit.as_secs_f64());
    targets.at_most("MiB", large.peak_mib, 300.0);
    targets.at_most(
        "times the time for ten times the source",
        large.time.div_duration_f64(small.time),
        12.0,
    );
    targets.verdict()
}
