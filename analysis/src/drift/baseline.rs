//! Findings that a project has decided to live with for now.

use std::collections::BTreeSet;
use std::path::Path;

use evcat_core::diagnostic::{Code, Diagnostics};
use evcat_core::read::decode::Required;
use evcat_core::read::values::{List, Version, items};
use evcat_core::source::Text;
use evcat_core::yaml::Yaml;
use evcat_core::{Error, keys, read};

use super::Finding;

#[derive(Default)]
struct Written {
    version: Required<Version>,
    findings: Option<List<Entry>>,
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
type Key<'a> = [&'a str; 4];

impl Entry {
    fn key(&self) -> Key<'_> {
        let parts = [&self.catalog.0, &self.code.0, &self.reason.0, &self.detail];
        parts.map(|part| part.as_ref().map_or("", Text::as_str))
    }
}

impl Finding {
    fn key(&self) -> Key<'_> {
        [&self.catalog, self.diagnostic.code.name(), &self.reason, &self.detail]
    }
}

#[derive(Default)]
pub struct Baseline(Written);

impl Baseline {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let mut problems = Diagnostics::default();
        let file = read::encoding::read(path, &mut problems).map_err(|error| {
            let error = Error::io("read", path, &error);
            Error::usage(format!("{error}; `evcat scan --write-baseline` makes the baseline"))
        })?;
        match file.and_then(|file| read::document::<Written>(&file, &mut problems)) {
            Some(written) if !problems.has_errors() => Ok(Self(written.value)),
            _ => Err(problems.into()),
        }
    }

    /// Reports the findings that are new, and the entries for `catalogs` that are mended.
    pub fn apply(&self, findings: &[Finding], catalogs: &[&str], diagnostics: &mut Diagnostics) {
        let known: BTreeSet<_> = self.entries().map(Entry::key).collect();
        let current: BTreeSet<_> = findings.iter().map(Finding::key).collect();
        for finding in findings.iter().filter(|finding| !known.contains(&finding.key())) {
            diagnostics.push(finding.diagnostic.clone());
        }
        for entry in self.entries() {
            let key @ [catalog, code, reason, _] = entry.key();
            if let Some(place) = &entry.reason.0
                && catalogs.contains(&catalog)
                && !current.contains(&key)
            {
                diagnostics
                    .report(
                        Code::StaleBaseline,
                        place,
                        format!("`{reason}` has no {code} any more"),
                    )
                    .help("remove the entry, or run `evcat scan --write-baseline`");
            }
        }
    }

    /// The file with `findings` in place of its entries for `catalogs`.
    pub fn rewritten(&self, findings: &[Finding], catalogs: &[&str]) -> String {
        let others = self.entries().map(Entry::key).filter(|key| !catalogs.contains(&key[0]));
        let keys: BTreeSet<_> = others.chain(findings.iter().map(Finding::key)).collect();
        let entry = |key: Key<'_>| {
            let fields = ["catalog", "code", "reason", "detail"].into_iter().zip(key);
            Yaml::text_map(fields.filter(|(_, value)| !value.is_empty()))
        };
        let findings = Yaml::List(keys.into_iter().map(entry).collect());
        let document = Yaml::map([("version", Yaml::bare(1)), ("findings", findings)]);
        format!("# Known drift, from `evcat scan --write-baseline`.\n{}", document.to_document())
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        items(self.0.findings.as_ref()).iter()
    }
}
