//! What changed between two versions of a project's catalogs, and whom that breaks.

mod alerts;
mod catalogs;
mod change;
mod commit;
mod events;
mod git;
mod messages;
mod pairing;
mod past;
pub mod report;

use std::path::Path;

use evcat_core::Error;
use evcat_core::diagnostic::Diagnostics;
use evcat_core::files::Disk;
use evcat_core::project::{Class, Project, sound_catalog};

use past::Past;

pub use change::Change;

pub struct Diff {
    pub changes: Vec<Change>,
    /// The changes that a reviewer must see.
    pub findings: Diagnostics,
    /// On the project's accepted changes.
    pub notes: Diagnostics,
}

impl Diff {
    /// The project's chosen catalog against an older copy of it.
    pub fn with_file(old: &Path, project: &Project) -> Result<Self, Error> {
        let old = sound_catalog(&Disk, old)?;
        let changes = project.catalogs.iter().flat_map(|new| catalogs::files(&old, new));
        Ok(Self::judged(changes.collect(), project))
    }

    /// The project against itself at a commit.
    pub fn since(commit: &str, project: &Project) -> Result<Self, Error> {
        let past = Past::at(commit, project)?;
        if past.catalogs.is_empty() && project.catalogs.is_empty() {
            return Err(Error::usage(format!(
                "there is no catalog here, nor at `{commit}`; run this in the project's folder"
            )));
        }
        Ok(Self::judged(catalogs::projects(&past.catalogs, &project.catalogs), project))
    }

    fn judged(mut changes: Vec<Change>, project: &Project) -> Self {
        let (policy, mut excuses) = (&project.settings.policy, project.excuses());
        for change in changes.iter_mut().filter(|change| change.class != Class::Compatible) {
            let entry = excuses.accept(&policy.accepted, &change.id);
            change.accepted = entry.map(|entry| entry.reason.to_string());
            change.breaking = entry.is_none() && policy.fails_on(change.class);
        }
        let mut notes = Diagnostics::default();
        let is_compared = |id: &str| {
            let of_catalog =
                |name: &str| id.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
            project.is_whole || project.catalogs.iter().any(|catalog| of_catalog(&catalog.name))
        };
        excuses.report_idle_acceptances(
            policy.accepted.iter().filter(|entry| is_compared(&entry.change)),
            &mut notes,
        );
        let findings = excuses.applied_to(report::diagnostics(&changes));
        Self { findings, notes: excuses.applied_to(notes), changes }
    }
}
