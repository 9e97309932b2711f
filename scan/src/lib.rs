//! Finds the Kubernetes events that Go and Rust source emits.
//!
//! This is the library behind `evcat scan`. evcat pins its exact version, and
//! nothing in it is public API: use the command line and its JSON.

#![doc(hidden)]
#![allow(missing_docs)]

mod declared;
mod flow;
mod ir;
mod lower;
mod options;
mod program;
mod report;
mod sources;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use evcat_core::Error;

use flow::{Analysis, Callers, Verdict};
use program::{Place, Program};

pub use options::{OnProgress, Options, Progress};
pub use report::{Function, Location, Message, Report, Site, Skipped, Unresolved};

/// Parsers and the analysis recurse as deeply as the code nests. Only what is used takes memory.
const STACK_BYTES: usize = 512 << 20;

pub fn is_source_file(path: &Path) -> bool {
    sources::language(path).is_some()
}

/// Lists the events that the code under `roots` emits, itself or through what it calls.
pub fn scan(roots: &[PathBuf], options: &Options<'_>) -> Result<Report, Error> {
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let threads =
        threads.map_err(|error| Error::usage(format!("cannot start threads: {error}")))?;
    threads.install(|| {
        let sources = sources::load(roots, options)?;
        let program = Program::new(sources.files, sources.vendors);
        let files = program.files.iter().filter(|file| !file.path.as_os_str().is_empty()).count();
        let in_roots = program.files.iter().filter(|file| file.is_in_roots);
        let texts = in_roots.map(|file| file.source.clone()).collect();
        let mut report = Report { skipped: sources.skipped, files, texts, ..Report::default() };
        collect(&program, options, &mut report);
        // Freeing it takes a while, and nobody need wait for that.
        rayon::spawn(move || drop(program));
        Ok(report)
    })
}

fn collect(program: &Program, options: &Options<'_>, report: &mut Report) {
    let mut callers = Callers::new(program);
    let indexes: HashMap<_, _> =
        program.functions().filter(|_| options.traces_callers).zip(0..).collect();
    let name = |function| program.function(program.outermost(function)).name.to_string();
    let locate = |place: Place| Location::new(&program.file(place.function).source, place.position);
    for (root, verdict) in Analysis::new(program, options.wrappers).verdicts() {
        if !callers.any(root, |function| program.file(function).is_in_roots) {
            continue;
        }
        let (place, through, events) = match verdict {
            Verdict::Event { place, reason, event_type, message, through } => {
                (place, through, vec![(reason, Some(event_type), message)])
            }
            Verdict::Unresolved { place, why, reason, event_type, .. } => {
                let site = Unresolved {
                    location: locate(place),
                    function: name(place.function),
                    why,
                    reason,
                    event_type,
                };
                let Some(declaration) = declared::declaration_for(&site) else {
                    report.unresolved.push(site);
                    continue;
                };
                report.declarations.push(declaration.mark);
                let events = declaration.events.into_iter();
                (
                    place,
                    vec![place.function],
                    events.map(|(reason, of_type)| (reason, of_type, Message::free())).collect(),
                )
            }
            Verdict::Open(_) => continue,
        };
        callers.trace(options.traces_callers.then_some(root));
        let through = through.into_iter().chain([root]).filter(|_| options.traces_callers);
        let through: Vec<_> =
            through.map(|function| indexes[&program.outermost(function)]).collect();
        report.sites.extend(events.into_iter().map(|(reason, event_type, message)| Site {
            location: locate(place),
            function: name(place.function),
            reason,
            event_type,
            message,
            path: program.file(place.function).path.clone(),
            through: through.clone(),
        }));
    }
    let function = |id| Function {
        name: program.function(id).name.to_string(),
        path: program.file(id).path.clone(),
        callers: callers
            .known
            .get(&id)
            .into_iter()
            .flatten()
            .map(|caller| indexes[caller])
            .collect(),
    };
    report.functions =
        program.functions().filter(|_| options.traces_callers).map(function).collect();
    report.tidy();
}
