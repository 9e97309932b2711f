//! The one place that compares and writes files. `check` reports a [`Plan`]; `generate` applies it.

mod drift;
mod orphans;
mod region;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use evcat_core::diagnostic::{Code, Diagnostics, Place};
use evcat_core::model::{Catalog, Target};
use evcat_core::project::{Destination, Project, with_name};
use evcat_core::read::schema::Schema;
use evcat_core::{Error, header, paths};

use crate::emit::{self, map_in_parallel};

pub use write::{Applied, write_if_changed};

/// What a run covers.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// Empty for all of the project's outputs.
    pub only: &'a [Target],
    /// Whether the catalogs are all that the project has. Otherwise others' files are left alone.
    pub has_every_catalog: bool,
}

/// What the files should be, beside what they are.
#[derive(Default)]
pub struct Plan {
    files: BTreeMap<PathBuf, File>,
    orphans: Vec<orphans::Orphan>,
    /// What keeps the plan from being applied.
    obstacles: Diagnostics,
}

struct File {
    /// Without a byte order mark, and with `\n` between lines.
    current: Option<String>,
    wanted: String,
    /// Set when only regions of the file are evcat's.
    page: Option<region::Page>,
}

impl File {
    fn is_fresh(&self) -> bool {
        self.current.as_ref() == Some(&self.wanted)
    }
}

impl Plan {
    /// Renders every output and reads what is there.
    pub fn new(catalogs: &[Catalog], project: &Project, scope: Scope<'_>) -> Result<Self, Error> {
        let destinations = project.destinations(scope.only)?;
        let jobs =
            catalogs.iter().flat_map(|catalog| destinations.iter().map(move |to| (catalog, to)));
        // An output that somebody once asked for with `--only` is kept fresh from then on.
        let is_open = scope.only.is_empty() && !project.lists_outputs();
        let is_planned =
            |to: &Destination| destinations.iter().any(|planned| planned.target == to.target);
        let optional: Vec<_> =
            project.usual_destinations().filter(|to| is_open && !is_planned(to)).collect();
        let asked_for = catalogs.iter().flat_map(|catalog| {
            let was_made = |to: &&Destination| {
                orphans::head(&to.path(&catalog.name))
                    .is_some_and(|head| header::is_generated(&head))
            };
            optional.iter().filter(was_made).map(move |to| (catalog, to))
        });
        let jobs: Vec<_> = jobs.chain(asked_for).collect();
        let texts = map_in_parallel(&jobs, |(catalog, to)| {
            emit::render(to.target, catalog, &project.options)
        });

        let (mut plan, mut go_folders) = (Self::default(), std::collections::HashSet::new());
        for ((catalog, to), text) in jobs.into_iter().zip(texts) {
            let path = to.path(&catalog.name);
            let region = project.options.region.as_ref().filter(|_| to.target == Target::Markdown);
            let is_free = match region.map(|region| with_name(region, &catalog.name)) {
                Some(region) => plan.add_region(&path, &region, &text?)?,
                None => plan.add_file(&path, text?)?,
            };
            if !is_free {
                report_clash(to, &path, &mut plan.obstacles);
            } else if to.target == Target::Go
                && !go_folders.insert(paths::folder_of(&path).to_owned())
            {
                plan.obstacles
                    .report(
                        Code::OutputClash,
                        to.place(&path),
                        "two catalogs would be one Go package, which does not compile",
                    )
                    .help("give each a folder, as in `internal/events/{name}/events.go`");
            }
        }
        if let Some(dir) = project.schema_dir.as_ref().filter(|_| scope.only.is_empty()) {
            for schema in Schema::ALL {
                let path = paths::absolute(&dir.join(schema.file_name()));
                plan.add_file(&path, schema.render())?;
            }
        }
        plan.orphans = orphans::find(&plan, catalogs, project, &destinations, scope);
        Ok(plan)
    }

    /// Plans a whole file. Returns false if another output has its place.
    fn add_file(&mut self, path: &Path, wanted: String) -> Result<bool, Error> {
        if self.files.contains_key(path) {
            return Ok(false);
        }
        let current = read(path)?.map(|bytes| uniform(&bytes));
        if current
            .as_ref()
            .is_some_and(|text| !text.trim().is_empty() && !header::is_generated(text))
        {
            self.obstacles
                .report(Code::ForeignFile, place(path), "an output goes here, but this file has no evcat header")
                .note("evcat never overwrites a file that it did not make")
                .help("move or delete the file and run `evcat generate`, or send the output elsewhere");
        } else {
            self.files.insert(path.to_owned(), File { current, wanted, page: None });
        }
        Ok(true)
    }

    /// Every file that the plan compares.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }
}

fn report_clash(destination: &Destination, path: &Path, obstacles: &mut Diagnostics) {
    let problem = format!("more than one output goes to {}", paths::display(path));
    obstacles
        .report(Code::OutputClash, destination.place(path), problem)
        .help("give each its own path; with several catalogs, put `{name}` in the path or region");
}

fn place(path: &Path) -> Place {
    Place::File(paths::display(path))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", path, &error)),
    }
}

/// A checkout may change line endings, and that is not drift.
fn uniform(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}').replace("\r\n", "\n")
}
