//! Findings that a project has decided to live with for now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::Error;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::files::Files;
use crate::read::decode::{Located, Required, keys};
use crate::read::values::{List, Version};
use crate::read::{self, Reader};
use crate::source::{Span, Text};
use crate::yaml::Yaml;

#[derive(Default)]
struct Written {
    version: Required<Version>,
    findings: Option<Located<List<Located<Entry>>>>,
}
keys!(Written, "a baseline" { version, findings });

/// It has no line number, so that it outlives edits around it.
#[derive(Default)]
struct Entry {
    catalog: Required<Text>,
    code: Required<Text>,
    reason: Required<Text>,
    detail: Option<Text>,
}
keys!(Entry, "a finding" { catalog, code, reason, detail });

/// A catalog, a code, a reason and a detail.
pub(super) type Key = [String; 4];

impl Entry {
    fn key(&self) -> Key {
        let parts = [&self.catalog.0, &self.code.0, &self.reason.0, &self.detail];
        parts.map(|part| part.as_deref().unwrap_or_default().to_owned())
    }
}

fn key_of(found: &Diagnostic) -> Option<Key> {
    let identity = found.identity.as_ref()?;
    Some(
        [&identity.catalog, found.code.name(), &identity.reason, &identity.detail]
            .map(str::to_owned),
    )
}

#[derive(Default)]
pub struct Baseline {
    written: Written,
    /// Where each entry names its reason.
    places: BTreeMap<Key, Span>,
}

impl Baseline {
    pub fn load(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let mut reader = Reader::new(files);
        let file = reader.require(path).map_err(|error| {
            Error::usage(format!("{error}; `evcat scan --write-baseline` makes the baseline"))
        })?;
        let written =
            file.and_then(|file| read::document::<Written>(&file, &mut reader.diagnostics));
        let written = written.filter(|_| !reader.diagnostics.has_errors());
        let mut baseline =
            Self { written: written.ok_or(reader.diagnostics)?.value, ..Self::default() };
        let place =
            |entry: &Located<Entry>| Some((entry.key(), entry.reason.0.as_ref()?.span.clone()));
        baseline.places = baseline.entries().iter().filter_map(place).collect();
        Ok(baseline)
    }

    /// The entry that lists a finding.
    pub(super) fn listing(&self, found: &Diagnostic) -> Option<&Span> {
        self.places.get(&key_of(found)?)
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = (&Key, &Span)> {
        self.places.iter()
    }

    /// The file with `findings` in place of its entries for `catalogs`.
    pub fn rewritten(&self, findings: &Diagnostics, catalogs: &[&str]) -> String {
        let others = self.places.keys().filter(|key| !catalogs.contains(&&*key[0])).cloned();
        let keys: BTreeSet<_> = others.chain(findings.iter().filter_map(key_of)).collect();
        let findings = Yaml::List(keys.iter().map(new_entry).collect());
        let document = Yaml::map([("version", Yaml::bare(1)), ("findings", findings)]);
        format!("# Known drift, from `evcat scan --write-baseline`.\n{}", document.to_document())
    }

    fn entries(&self) -> &[Located<Entry>] {
        self.written.findings.as_ref().map_or(&[], |list| list)
    }
}

fn new_entry(key: &Key) -> Yaml {
    let fields = ["catalog", "code", "reason", "detail"].into_iter().zip(key);
    Yaml::text_map(fields.filter(|(_, value)| !value.is_empty()))
}
