//! A project as it was at a commit.

use std::path::{Path, PathBuf};

use evcat_core::diagnostic::Diagnostics;
use evcat_core::files::{Files, Kind, Pattern};
use evcat_core::model::Catalog;
use evcat_core::project::{FILE_NAMES, Project, Settings, sound_catalog};
use evcat_core::read::Reader;
use evcat_core::{Error, paths};

use super::commit::Commit;

pub struct Past {
    pub settings: Settings,
    /// Those that correspond to the present project's chosen ones.
    pub catalogs: Vec<Catalog>,
}

impl Past {
    pub fn at(name: &str, present: &Project) -> Result<Self, Error> {
        let commit = Commit::find(name, &paths::absolute(&present.settings.root))?;
        let named = present.catalogs.iter().filter(|_| !present.is_whole);
        if let Some(outside) = named.clone().find(|each| !each.path.starts_with(&commit.checkout)) {
            return Err(Error::usage(format!("{} is not in this git repository", outside.file())));
        }
        let mut past =
            Self::load(&commit, present, named.map(|each| &*each.path)).map_err(|error| {
                let cure = "compare with a commit where they do";
                Error::usage(format!("the catalogs at `{name}` do not load; {cure}\n{error}"))
            })?;
        past.catalogs
            .retain(|old| present.is_whole || present.catalogs.iter().any(|new| became(old, new)));
        Ok(past)
    }

    /// What is past cannot be mended, so only what keeps a catalog from loading counts.
    fn load<'a>(
        commit: &Commit,
        present: &Project,
        named: impl Iterator<Item = &'a Path>,
    ) -> Result<Self, Error> {
        let mut reader = Reader::new(commit);
        let settings = match project_file(commit, &present.settings) {
            Some(file) => Settings::load(&file, &mut reader)?,
            None => Settings::usual(&present.settings.root, &mut reader),
        };
        let mut files = settings.catalog_paths(commit, &mut Diagnostics::default());
        files
            .extend(named.filter(|path| commit.kind(path) == Some(Kind::File)).map(Path::to_owned));
        files.sort();
        files.dedup();
        let catalogs =
            files.iter().map(|path| sound_catalog(commit, path)).collect::<Result<_, _>>()?;
        Ok(Self { settings, catalogs })
    }
}

fn became(old: &Catalog, new: &Catalog) -> bool {
    new.name == old.name
        || new.path == old.path
        || (new.controller() == old.controller() && !old.path.exists())
}

/// The file at the present one's place or beside it, or else the only one that has moved away since.
fn project_file(commit: &Commit, present: &Settings) -> Option<PathBuf> {
    let mut near =
        present.file.clone().into_iter().chain(FILE_NAMES.map(|name| present.root.join(name)));
    near.find(|file| commit.kind(file) == Some(Kind::File)).or_else(|| {
        commit.kind(&present.root.join("catalog")).is_none().then_some(())?;
        let anywhere = FILE_NAMES
            .iter()
            .flat_map(|name| Pattern::new(&commit.checkout, &format!("**/{name}")));
        let mut moved =
            anywhere.flat_map(|pattern| pattern.files(commit)).filter(|file| !file.exists());
        moved.next().filter(|_| moved.next().is_none())
    })
}
