//! Holds the events that a cluster really has against the catalogs.

mod messages;
mod stream;
mod tally;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Read;

use evcat_core::Error;
use evcat_core::diagnostic::{Code, Diagnostic, Diagnostics, Lookalikes, Place, Severity};
use evcat_core::model::{Catalog, distinct};
use evcat_core::observed::Observed;
use evcat_core::source::Text;
use evcat_core::text::listed;

use messages::Messages;
use tally::{Tally, shown};

pub struct Audit<'a> {
    catalogs: &'a [Catalog],
    input_name: &'a str,
    controllers: HashMap<&'a str, Controller<'a>>,
    /// Each controller and reason that an event had.
    seen: HashSet<(&'a str, &'a str)>,
    tally: Tally,
    pub audited: usize,
    /// Other controllers' events.
    pub ignored: usize,
}

struct Controller<'a> {
    reasons: BTreeMap<&'a str, Messages<'a>>,
    names: Lookalikes<'a>,
}

impl<'a> Audit<'a> {
    pub fn new(catalogs: &'a [Catalog], input_name: &'a str) -> Self {
        let mut known = HashMap::<_, BTreeMap<_, Vec<_>>>::new();
        for catalog in catalogs {
            for name in &catalog.controllers {
                known.entry(name.as_str()).or_default();
            }
            for (event, variant) in catalog.variants() {
                for name in &variant.controllers {
                    let reasons = known.entry(name.as_str()).or_default();
                    reasons.entry(event.reason.as_str()).or_default().push((event, variant));
                }
            }
        }
        let controllers = known.into_iter().map(|(name, reasons)| {
            let names = Lookalikes::new(reasons.keys().copied());
            let reasons = reasons.into_iter().map(|(reason, all)| (reason, Messages::new(all)));
            (name, Controller { reasons: reasons.collect(), names })
        });
        let (seen, tally) = (HashSet::new(), Tally::default());
        Self {
            catalogs,
            input_name,
            controllers: controllers.collect(),
            seen,
            tally,
            audited: 0,
            ignored: 0,
        }
    }

    /// Gives `report` each finding as soon as an event shows it, since a watch may never end.
    /// Returns what only the end of the input can show.
    pub fn read(
        &mut self,
        input: impl Read,
        report: &mut dyn FnMut(Diagnostics),
    ) -> Result<Diagnostics, Error> {
        let has_json = stream::read_events(input, self.input_name, &mut |event| {
            let mut found = Diagnostics::default();
            self.observe(event, &mut found);
            report(found);
        })?;
        let mut found = Diagnostics::default();
        if self.audited + self.ignored == 0 {
            let none = found.report(
                Code::NoEvents,
                Place::File(self.input_name.into()),
                "there were no events",
            );
            none.help("events expire after an hour; look in every namespace, and check that kubectl did not fail");
            none.severity = if has_json { Severity::Note } else { Severity::Warning };
        }
        self.report_unseen(&mut found);
        Ok(found)
    }

    pub fn events_with(&self, found: &Diagnostic) -> Option<usize> {
        self.tally.events_with(found)
    }

    fn observe(&mut self, observed: &Observed, diagnostics: &mut Diagnostics) {
        let Some((&name, controller)) = self.controllers.get_key_value(observed.controller())
        else {
            self.ignored += 1;
            return;
        };
        self.audited += 1;
        let reason = observed.reason.as_deref().unwrap_or_default();
        if let Some((&reason, messages)) = controller.reasons.get_key_value(reason) {
            self.seen.insert((name, reason));
            for found in messages.compare(observed) {
                self.tally.count(found, observed, diagnostics);
            }
            return;
        }
        let problem = format!("{name} emits `{}`, which its catalog lacks", shown(reason));
        let found =
            Diagnostic::new(Code::UncataloguedReason, Place::File(self.input_name.into()), problem);
        if let Some(found) = self.tally.count(found, observed, diagnostics) {
            let own = self
                .catalogs
                .iter()
                .filter(|catalog| catalog.controllers.iter().any(|own| own.as_str() == name));
            if let Some(never) =
                own.flat_map(|catalog| &catalog.never).find(|never| *never.reason == *reason)
            {
                found.related(&never.reason.span, "it is listed as never firing");
            }
            found.help(controller.names.closest(reason).map_or_else(
                || "add it to the catalog, or stop emitting it".to_owned(),
                |likely| format!("add it to the catalog, or emit `{likely}`"),
            ));
        }
    }

    fn report_unseen(&self, diagnostics: &mut Diagnostics) {
        for event in self.catalogs.iter().flat_map(Catalog::events) {
            let reason = event.reason.as_str();
            let mut said = HashSet::new();
            for controllers in distinct(event.variants.iter().map(|variant| &variant.controllers)) {
                let names: Vec<_> = controllers.iter().map(Text::as_str).collect();
                if !names.iter().any(|&name| self.seen.contains(&(name, reason))) {
                    let is_anothers =
                        self.controllers.keys().any(|other| self.seen.contains(&(other, reason)));
                    let whose = if is_anothers {
                        format!(" of {}", listed(&names, "or"))
                    } else {
                        String::new()
                    };
                    if !said.insert(whose.clone()) {
                        continue;
                    }
                    diagnostics
                        .report(
                            Code::UnseenReason,
                            &event.reason,
                            format!("no event{whose} has the reason `{reason}`"),
                        )
                        .under(event.allowed_throughout(Code::UnseenReason));
                }
            }
        }
    }
}
