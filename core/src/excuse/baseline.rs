//! Findings that a project has decided to live with for now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::Error;
use crate::diagnostic::{Diagnostic, Diagnostics, Edit};
use crate::files::{Files, SavedText, decode};
use crate::read::decode::{Located, Required, keys};
use crate::read::values::{List, Version};
use crate::read::{self, Reader};
use crate::source::{Span, Text};
use crate::yaml::edit::{self, BlockItem};
use crate::yaml::{self, Yaml};

const HEADING: &str = "# Known drift, from `evcat scan --write-baseline`.";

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
    /// A person's justification.
    why: Option<Text>,
}
keys!(Entry, "a finding" { catalog, code, reason, detail, why });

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
    /// The file, and its text as it was saved. `None` while there is no file.
    source: Option<(Span, SavedText)>,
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
        let Located { value: written, span, .. } = written.ok_or(reader.diagnostics)?;
        let saved = decode(&files.read(path).map_err(|error| Error::io("read", path, &error))?);
        let mut baseline = Self { source: Some((span, saved)), written, ..Self::default() };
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

    /// The file with `findings` in place of its entries for `catalogs`. All else in it stays as it is.
    pub fn rewritten(&self, findings: &Diagnostics, catalogs: &[&str]) -> Result<String, Error> {
        let others = self.places.keys().filter(|key| !catalogs.contains(&&*key[0])).cloned();
        let wanted: BTreeSet<_> = others.chain(findings.iter().filter_map(key_of)).collect();
        let Some((document, saved)) = &self.source else {
            let findings = Yaml::List(wanted.iter().map(|key| entry(key, None)).collect());
            let document = Yaml::map([("version", Yaml::bare(1)), ("findings", findings)]);
            return Ok(format!("{HEADING}\n{}", document.to_document()));
        };
        let edits = match self.edits_by_item(&wanted) {
            Some(edits) => edits,
            None => self.edits_of_list(&wanted, document)?,
        };
        Ok(saved.edited(&edits))
    }

    /// `None` unless the entries are a block list.
    fn edits_by_item(&self, wanted: &BTreeSet<Key>) -> Option<Vec<Edit>> {
        let items =
            self.entries().iter().map(|entry| Some((entry.key(), BlockItem::at(&entry.span)?)));
        let items = items.collect::<Option<Vec<_>>>()?;
        let (_, first) = items.first()?;
        let by_key: BTreeMap<_, _> = items.iter().map(|(key, item)| (key, item)).collect();
        let gone =
            items.iter().filter(|(key, _)| !wanted.contains(key)).map(|(_, item)| item.remove());
        let new = wanted.iter().filter(|key| !by_key.contains_key(key)).map(|key| {
            match by_key.range::<&Key, _>(..key).next_back() {
                Some((_, before)) => before.follow_with(entry(key, None)),
                None => first.precede_with(entry(key, None)),
            }
        });
        Some(gone.chain(new).collect())
    }

    /// Writes the list anew, as a block.
    fn edits_of_list(&self, wanted: &BTreeSet<Key>, document: &Span) -> Result<Vec<Edit>, Error> {
        if wanted.iter().eq(self.places.keys()) {
            return Ok(Vec::new());
        }
        let whys: BTreeMap<_, _> =
            self.entries().iter().map(|each| (each.key(), each.why.as_deref())).collect();
        let list = Yaml::List(
            wanted.iter().map(|key| entry(key, whys.get(key).copied().flatten())).collect(),
        );
        let file = &document.file;
        let root = yaml::parse(file, &mut Diagnostics::default());
        let Some((key, value)) = root.as_ref().and_then(|root| root.entry("findings")) else {
            return Ok(vec![edit::add_entries(
                document,
                document,
                &Yaml::map([("findings", list)]),
            )]);
        };
        if let Some(comment) = edit::comment_in_value(key, value) {
            return Err(Error::usage(format!(
                "the baseline is not written, because the comment at {}:{} would be lost; \
                 move it above `findings`, or into its entry's `why`",
                file.path,
                comment.start().line
            )));
        }
        Ok(vec![edit::replace_value(document, key, value, &list)])
    }

    fn entries(&self) -> &[Located<Entry>] {
        self.written.findings.as_ref().map_or(&[], |list| list)
    }
}

fn entry(key: &Key, why: Option<&str>) -> Yaml {
    let fields =
        ["catalog", "code", "reason", "detail"].into_iter().zip(key.iter().map(String::as_str));
    Yaml::text_map(fields.filter(|(_, value)| !value.is_empty()).chain(why.map(|why| ("why", why))))
}
