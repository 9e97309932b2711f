//! One scan, and the catalogs that together describe its code.

use std::cell::OnceCell;
use std::collections::HashMap;

use evcat_core::diagnostic::{Code, Diagnostic, Diagnostics, Identity, Place, Severity};
use evcat_core::model::Catalog;
use evcat_scan::{Location, Report, Site, Unresolved};

pub struct Comparison<'a> {
    pub report: &'a Report,
    pub found: Diagnostics,
    sites: HashMap<&'a str, Vec<&'a Site>>,
    /// One unresolved site for each shape that a reason may have.
    unresolved: OnceCell<Vec<&'a Unresolved>>,
}

impl<'a> Comparison<'a> {
    pub fn new(report: &'a Report) -> Self {
        let mut sites = HashMap::<_, Vec<_>>::new();
        for site in &report.sites {
            sites.entry(site.reason.as_str()).or_default().push(site);
        }
        Self { report, found: Diagnostics::default(), sites, unresolved: OnceCell::new() }
    }

    pub fn sites_of(&self, reason: &str) -> &[&'a Site] {
        self.sites.get(reason).map_or(&[], Vec::as_slice)
    }

    /// `None` if it was not found, but may have been missed.
    pub fn is_emitted(&self, reason: &str) -> Option<bool> {
        let is_found = !self.sites_of(reason).is_empty();
        (is_found || self.doubt_about(reason).is_none()).then_some(is_found)
    }

    /// Reports a disagreement. A catalog, a reason and a detail identify it in a baseline.
    pub fn report(
        &mut self,
        code: Code,
        place: impl Into<Place>,
        problem: String,
        (catalog, reason, detail): (&Catalog, &str, &str),
    ) -> &mut Diagnostic {
        let found = self.found.report(code, place, problem);
        let (catalog, reason, detail) = (catalog.name.to_string(), reason.into(), detail.into());
        found.identity = Some(Identity { catalog, reason, detail });
        found
    }

    /// The same for a claim that something is absent, which is a warning if the scan may have missed it.
    pub fn report_absence(
        &mut self,
        code: Code,
        place: impl Into<Place>,
        problem: String,
        identity: (&Catalog, &str, &str),
    ) -> &mut Diagnostic {
        let doubt = self.doubt_about(identity.1);
        let found = self.report(code, place, problem, identity);
        if let Some(doubt) = doubt {
            found.note(doubt).severity = Severity::Warning;
        }
        found
    }

    /// Why `reason` may be emitted where the scan did not see it.
    fn doubt_about(&self, reason: &str) -> Option<String> {
        let unresolved = self.unresolved.get_or_init(|| {
            let mut shapes = std::collections::HashSet::new();
            self.report
                .unresolved
                .iter()
                .filter(|site| shapes.insert(site.reason.shape()))
                .collect()
        });
        let unresolved = unresolved.iter().filter(|site| site.may_be(reason));
        let unresolved = unresolved.map(|site| (&site.location, "has a reason that is not known"));
        let skipped = self.report.skipped.iter().map(|file| (&file.location, "could not be read"));
        let (Location { file, line, .. }, what) = unresolved.chain(skipped).next()?;
        Some(format!("{file}:{line} {what}, and may emit it"))
    }
}
