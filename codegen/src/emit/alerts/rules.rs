//! The Prometheus rule file.

use evcat_core::model::{Alert, Catalog, Duration};
use evcat_core::project::Options;
use evcat_core::yaml::Yaml;
use evcat_core::{header, ident};

use super::{go_template_literal, promql};
use crate::emit::address;

/// Long enough for a rollout of the controller or the exporter.
const ABSENCE_WAIT: Duration = Duration::from_secs(600);

/// One rule, with its labels and annotations as a notification shows them.
pub struct Rule {
    pub name: String,
    pub expression: String,
    pub pending_for: Duration,
    pub labels: Vec<(String, String)>,
    pub annotations: Vec<(&'static str, String)>,
}

pub fn render(catalog: &Catalog, options: &Options) -> String {
    header::for_yaml(catalog) + &groups(catalog, options).to_document()
}

pub fn groups(catalog: &Catalog, options: &Options) -> Yaml {
    let alerts = catalog.alerts.iter().map(|alert| Rule::for_alert(alert, catalog, options));
    let rules = alerts.chain(Rule::for_absence(catalog, options)).map(Rule::into_yaml);
    let name = Yaml::text(format!("{}-events", catalog.name));
    let group = Yaml::map([("name", name), ("rules", Yaml::List(rules.collect()))]);
    Yaml::map([("groups", Yaml::List(vec![group]))])
}

impl Rule {
    pub fn for_alert(alert: &Alert, catalog: &Catalog, options: &Options) -> Self {
        let own_labels =
            alert.labels.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        let severity = ("severity".to_owned(), alert.severity.to_string());
        let description = alert.description.as_ref().map(|text| ("description", text.to_string()));
        Self {
            name: alert.name.to_string(),
            expression: promql::for_alert(alert, &options.metrics),
            pending_for: alert.pending_for,
            labels: std::iter::once(severity).chain(own_labels).collect(),
            annotations: std::iter::once(("summary", alert.summary.to_string()))
                .chain(description)
                .chain(runbook_url(&alert.name, catalog, options))
                .collect(),
        }
    }

    /// The alert that makes silence mean health. A catalog without alerts needs none.
    pub fn for_absence(catalog: &Catalog, options: &Options) -> Option<Self> {
        catalog.alerts.first()?;
        let name = ident::absence_alert(&catalog.name);
        let (title, count) = (&catalog.title, &options.metrics.count);
        let summary = format!("The {title} event alerts cannot fire");
        let description = format!(
            "Prometheus has no {count} for {title}. Check that the controller or the event \
             exporter is running, and that it is scraped."
        );
        Some(Self {
            expression: promql::for_absence(&alerted_controllers(catalog), &options.metrics),
            pending_for: ABSENCE_WAIT,
            labels: vec![("severity".to_owned(), "warning".to_owned())],
            annotations: [("summary", summary), ("description", description)]
                .into_iter()
                .chain(runbook_url(&name, catalog, options))
                .collect(),
            name,
        })
    }

    pub fn into_yaml(self) -> Yaml {
        let labels = self.labels.iter().map(|(name, text)| (name, go_template_literal(text)));
        let annotations =
            self.annotations.iter().map(|(name, text)| (*name, go_template_literal(text)));
        Yaml::map([
            ("alert", Yaml::Text(self.name)),
            ("expr", Yaml::Block(self.expression)),
            ("for", Yaml::bare(self.pending_for)),
            ("labels", Yaml::text_map(labels)),
            ("annotations", Yaml::text_map(annotations)),
        ])
    }
}

/// Each `controller` that an alert depends on. Of a list, one that reports is enough.
pub(super) fn alerted_controllers(catalog: &Catalog) -> Vec<&[evcat_core::source::Text]> {
    let by_reason = catalog.events_by_reason();
    let reasons = catalog.alerts.iter().flat_map(|alert| &alert.reasons);
    let events = reasons.filter_map(|reason| by_reason.get(reason.as_str()).copied());
    let variants = events.flat_map(|event| &event.variants);
    evcat_core::model::distinct(variants.map(|variant| variant.controllers.as_slice()))
}

fn runbook_url(
    alert: &str,
    catalog: &Catalog,
    options: &Options,
) -> Option<(&'static str, String)> {
    Some(("runbook_url", address::runbook_url(options.site_url.as_ref()?, &catalog.name, alert)))
}
