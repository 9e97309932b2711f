//! Where the controllers' source is, and what the scan cannot find out by itself.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostics};
use crate::files::Files;
use crate::model::EventType;
use crate::paths;
use crate::read::project as written;
use crate::read::values::{entries, items};
use crate::source::Text;

#[derive(Default)]
pub struct Scan {
    pub roots: Vec<Roots>,
    pub wrappers: Vec<Wrapper>,
    pub baseline: Option<PathBuf>,
}

/// The folders that hold one catalog's controller.
pub struct Roots {
    pub catalog: Text,
    /// Absolute and sorted.
    pub folders: Vec<PathBuf>,
    written: Vec<Text>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Reason,
    Type,
    Message,
    Format,
    Other,
}

const ROLES: [(&str, Role); 5] = [
    ("reason", Role::Reason),
    ("type", Role::Type),
    ("message", Role::Message),
    ("format", Role::Format),
    ("_", Role::Other),
];

/// A function that emits an event.
pub struct Wrapper {
    /// The name, after a package or receiver if one was given.
    path: Vec<String>,
    roles: Vec<Role>,
    pub event_type: EventType,
}

impl Scan {
    pub(super) fn from_written(
        written: &written::Scan,
        root: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let roots = entries(written.roots.as_ref()).iter().map(|(catalog, folders)| {
            let folder = |name: &Text| paths::absolute(&paths::resolve(root, name));
            let mut written = folders.to_vec();
            written.sort_by_cached_key(folder);
            Roots {
                catalog: catalog.clone(),
                folders: written.iter().map(folder).collect(),
                written,
            }
        });
        let wrappers = items(written.wrappers.as_ref()).iter().filter(|each| !each.is_damaged);
        Self {
            roots: roots.collect(),
            wrappers: wrappers
                .filter_map(|each| Wrapper::from_written(each, diagnostics))
                .collect(),
            baseline: written.baseline.as_ref().map(|file| paths::resolve(root, file)),
        }
    }

    pub fn roots_of(&self, catalog: &str) -> Option<&Roots> {
        self.roots.iter().find(|roots| *roots.catalog == *catalog)
    }
}

impl Roots {
    pub fn report_missing(&self, files: &dyn Files, diagnostics: &mut Diagnostics) {
        for (name, _) in
            self.written.iter().zip(&self.folders).filter(|(_, at)| files.kind(at).is_none())
        {
            diagnostics
                .report(Code::UnreadableFile, name, format!("`{name}` does not exist"))
                .help("give the controller's folder, from the project file's");
        }
    }
}

impl Wrapper {
    fn from_written(written: &written::Wrapper, diagnostics: &mut Diagnostics) -> Option<Self> {
        let function = written.function.0.as_ref()?;
        let mut roles = Vec::new();
        for word in &written.arguments.0.as_ref()?.0 {
            let Some((_, role)) = ROLES.iter().find(|(name, _)| *name == word.as_str()) else {
                let problem = format!("`{word}` is not a role of an argument");
                diagnostics.report_unknown(
                    Code::InvalidValue,
                    word,
                    problem,
                    ROLES.iter().map(|(name, _)| *name),
                );
                return None;
            };
            roles.push(*role);
        }
        let has_type = roles.contains(&Role::Type) || written.event_type.is_some();
        if !roles.contains(&Role::Reason) || !has_type {
            diagnostics
                .report(Code::MissingKey, function, format!("the wrapper `{function}` needs a reason and a type"))
                .help("list `reason` under `arguments`, and either `type` there or `type: Warning` beside it");
            return None;
        }
        let path = function.replace("::", ".").split('.').map(str::to_owned).collect();
        Some(Self { path, roles, event_type: written.event_type.unwrap_or(EventType::Normal) })
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn fits(&self, callee: &[String], arguments: usize) -> bool {
        let takes_more = self.roles.contains(&Role::Format);
        callee.ends_with(&self.path)
            && (arguments == self.roles.len() || (takes_more && arguments > self.roles.len()))
    }

    pub fn index_of(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|each| *each == role)
    }
}
