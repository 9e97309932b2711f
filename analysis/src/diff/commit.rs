//! A commit as [`Files`], at the place of its working tree. Only what is asked for is read.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fmt::Write;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use evcat_core::files::{Disk, Files, Kind, decode};
use evcat_core::{Error, paths};

use super::git::{self, Objects};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct Commit {
    name: String,
    /// The top folder of the working tree. What is outside it is read from the disk.
    pub checkout: PathBuf,
    top: Entry,
    listings: RefCell<HashMap<PathBuf, Listing>>,
}

type Listing = Rc<BTreeMap<OsString, Entry>>;

#[derive(Clone)]
struct Entry {
    mode: Mode,
    id: String,
    repository: Rc<RefCell<Objects>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    File,
    Link,
    Folder,
    Submodule,
}

impl Commit {
    /// `folder` is any of the working tree's.
    pub fn find(name: &str, folder: &Path) -> Result<Self, Error> {
        let (checkout, id) = git::find_commit(name, folder)?;
        let objects =
            Objects::of(&checkout).map_err(|error| Error::io("run git in", &checkout, &error))?;
        let top = Entry { mode: Mode::Folder, id, repository: Rc::new(objects.into()) };
        Ok(Self { name: name.to_owned(), checkout, top, listings: RefCell::default() })
    }

    /// What stands at a path that has no link in it but perhaps its last name.
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        match path.file_name().filter(|_| path != self.checkout) {
            Some(name) => {
                self.listing(paths::folder_of(path))?.get(name).cloned().ok_or_else(absent)
            }
            None => Ok(self.top.clone()),
        }
    }

    fn listing(&self, folder: &Path) -> io::Result<Listing> {
        if let Some(known) = self.listings.borrow().get(folder) {
            return Ok(Rc::clone(known));
        }
        let Entry { mode, id, repository } = self.entry(folder)?;
        let repository = match mode {
            Mode::Folder => repository,
            Mode::Submodule if folder.join(".git").exists() => Rc::new(Objects::of(folder)?.into()),
            Mode::Submodule => return Err(io::Error::other("its submodule is not checked out")),
            Mode::File | Mode::Link => return Err(io::ErrorKind::NotADirectory.into()),
        };
        let tree = repository.borrow_mut().read(&format!("{id}^{{tree}}"))?;
        let listing = Rc::new(entries_of(&tree, id.len() / 2, &repository));
        self.listings.borrow_mut().insert(folder.to_owned(), Rc::clone(&listing));
        Ok(listing)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let entry = path.starts_with(&self.checkout).then(|| self.entry(path))?.ok()?;
        let target = (entry.mode == Mode::Link).then(|| entry.content())?.ok()?;
        Some(decode(&target).text.into())
    }

    /// `Err` holds a path that is outside the checkout.
    fn locate(&self, path: &Path) -> Result<PathBuf, PathBuf> {
        let real = self.real_path(path);
        if real.starts_with(&self.checkout) { Ok(real) } else { Err(real) }
    }
}

impl Files for Commit {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.locate(path).map(|inside| self.entry(&inside)) {
            Ok(Ok(entry)) if entry.mode != Mode::File => Err(io::Error::other("it is not a file")),
            Ok(entry) => entry?.content(),
            Err(outside) => Disk.read(&outside),
        }
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        match self.locate(folder) {
            Ok(inside) => Ok(self.listing(&inside)?.keys().cloned().collect()),
            Err(outside) => Disk.names_in(&outside),
        }
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        match self.locate(path).map(|inside| self.entry(&inside)) {
            Ok(entry) => match entry.ok()?.mode {
                Mode::File => Some(Kind::File),
                Mode::Folder | Mode::Submodule => Some(Kind::Folder),
                Mode::Link => None,
            },
            Err(outside) => Disk.kind(&outside),
        }
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let (mut real, mut rest, mut links) = (paths::absolute(Path::new("")), path.to_owned(), 0);
        loop {
            let mut parts = rest.components();
            match parts.next() {
                None => return real,
                Some(Component::ParentDir) => drop(real.pop()),
                Some(Component::CurDir) => {}
                Some(part) => real.push(part),
            }
            rest = parts.collect();
            if let Some(target) = self.link_target(&real).filter(|_| links < MAX_LINKS) {
                real.pop();
                (rest, links) = (target.join(rest), links + 1);
            }
        }
    }

    /// As git writes it, such as `main:catalog/widget.yaml`.
    fn shown(&self, path: &Path) -> String {
        match paths::absolute(path).strip_prefix(&self.checkout) {
            Ok(inside) => format!("{}:{}", self.name, paths::with_slashes(inside)),
            Err(_) => paths::display(path),
        }
    }
}

impl Entry {
    fn content(&self) -> io::Result<Vec<u8>> {
        self.repository.borrow_mut().read(&self.id)
    }
}

fn absent() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "that commit has no such file")
}

/// A tree object is a run of `mode name\0id`, with the id in bytes.
fn entries_of(
    mut tree: &[u8],
    id_bytes: usize,
    repository: &Rc<RefCell<Objects>>,
) -> BTreeMap<OsString, Entry> {
    let next = || {
        let end = tree.iter().position(|&byte| byte == 0)?;
        let (head, id) = (decode(&tree[..end]).text, tree.get(end + 1..end + 1 + id_bytes)?);
        tree = &tree[end + 1 + id_bytes..];
        let (mode, name) = head.split_once(' ')?;
        let mode = match mode.trim_start_matches('0') {
            "40000" => Mode::Folder,
            "120000" => Mode::Link,
            "160000" => Mode::Submodule,
            _ => Mode::File,
        };
        let mut hex = String::new();
        id.iter().try_for_each(|byte| write!(hex, "{byte:02x}")).ok()?;
        Some((name.into(), Entry { mode, id: hex, repository: Rc::clone(repository) }))
    };
    std::iter::from_fn(next).collect()
}
