//! Reads commits through the `git` program.

use std::path::{Path, PathBuf};
use std::process::Command;

use evcat_core::{Error, paths};

pub struct Commit {
    /// The top folder of the working tree.
    pub checkout: PathBuf,
    id: String,
}

pub struct Entry {
    /// From the top folder.
    pub path: PathBuf,
    pub is_link: bool,
    blob: String,
}

impl Commit {
    pub fn find(name: &str, folder: &Path) -> Result<Self, Error> {
        // It is counted from the folder, so that a link on the way there changes nothing.
        let way_up = git(folder, &["rev-parse", "--show-cdup"])?.map_err(|said| {
            let folder = paths::display(folder);
            Error::usage(format!(
                "`--against` needs {folder} to be in a git repository, and git says: {said}"
            ))
        })?;
        let checkout = paths::absolute(&folder.join(String::from_utf8_lossy(&way_up).trim()));
        let commit = format!("{name}^{{commit}}");
        if !name.starts_with('-')
            && let Ok(id) =
                git(&checkout, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])?
        {
            return Ok(Self { checkout, id: String::from_utf8_lossy(&id).trim().to_owned() });
        }
        let shallowness = git(&checkout, &["rev-parse", "--is-shallow-repository"])?;
        let cure = if shallowness.is_ok_and(|answer| answer.starts_with(b"true")) {
            "this clone is shallow, so run `git fetch --unshallow` and fetch that branch, or check out with `fetch-depth: 0`"
        } else {
            "name a branch, tag or commit, after `git fetch` if it is only on the remote"
        };
        Err(Error::usage(format!("git has no commit `{name}`; {cure}")))
    }

    pub fn files(&self) -> Result<Vec<Entry>, Error> {
        let listing = self.ask(&["ls-tree", "-r", "-z", &self.id])?;
        let entry = |line: &[u8]| {
            let (facts, path) = str::from_utf8(line).ok()?.split_once('\t')?;
            let [mode, "blob", blob] = facts.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(Entry { path: path.into(), is_link: mode == "120000", blob: blob.to_owned() })
        };
        Ok(listing.split(|&byte| byte == 0).filter_map(entry).collect())
    }

    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        self.ask(&["cat-file", "blob", &entry.blob])
    }

    fn ask(&self, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        git(&self.checkout, arguments)?
            .map_err(|said| Error::usage(format!("git cannot read {}: {said}", self.id)))
    }
}

/// What git printed, or its complaint.
fn git(folder: &Path, arguments: &[&str]) -> Result<Result<Vec<u8>, String>, Error> {
    // A hook's `GIT_DIR` would make git take whichever folder it runs in for the top one.
    let output =
        Command::new("git").args(arguments).current_dir(folder).env_remove("GIT_DIR").output();
    let output = output.map_err(|error| {
        Error::usage(format!("cannot run git, which `--against` needs: {error}"))
    })?;
    let complaint = || String::from_utf8_lossy(&output.stderr).trim().to_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint()) })
}
