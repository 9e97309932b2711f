//! The metrics that the alert rules read.

use crate::diagnostic::{Code, Diagnostics};
use crate::lint::{is_label_name, is_metric_name};
use crate::model::distinct;
use crate::read::project as written;
use crate::read::values::items;
use crate::source::Text;

const COUNT: &str = "kube_event_count";
const LAST_SEEN: &str = "kube_event_last_seen_timestamp_seconds";

/// Metric and label names. A label is `None` when the exporter has no such label.
#[derive(Clone, Debug)]
pub struct Metrics {
    pub count: String,
    /// Whether `count` is another exporter's, whose series may appear at any value.
    pub is_foreign: bool,
    pub last_seen: Option<String>,
    pub controller: Option<String>,
    pub kind: Option<String>,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub reason: String,
    pub keep_labels: Vec<String>,
}

impl Default for Metrics {
    fn default() -> Self {
        Self::from_written(&written::Metrics::default(), &mut Diagnostics::default())
    }
}

impl Metrics {
    pub(super) fn from_written(metrics: &written::Metrics, diagnostics: &mut Diagnostics) -> Self {
        let mut checked = |name: &Text, is_valid: fn(&str) -> bool| {
            if !is_valid(name) {
                diagnostics
                    .report(Code::InvalidName, name, format!("`{name}` is not a Prometheus name"))
                    .help("use letters, digits and `_`, and start with a letter");
            }
            name.to_string()
        };
        let count = metrics.count.as_ref().map(|name| checked(name, is_metric_name));
        let last_seen = metrics.last_seen.as_ref().map(|name| checked(name, is_metric_name));
        let keep = items(metrics.keep_labels.as_ref()).iter();
        let keep_labels = keep.map(|name| checked(name, is_label_name)).collect();
        let unnamed = written::MetricLabels::default();
        let labels = metrics.labels.as_ref().unwrap_or(&unnamed);
        let reason = labels.reason.as_ref().map(|name| checked(name, is_label_name));
        let mut label = |name: &Option<Text>, default: &str| match name {
            None => Some(default.to_owned()),
            Some(name) if name.is_empty() => None,
            Some(name) => Some(checked(name, is_label_name)),
        };
        Self {
            controller: label(&labels.controller, "reporting_controller"),
            kind: label(&labels.kind, "involved_object_kind"),
            namespace: label(&labels.namespace, "involved_object_namespace"),
            name: label(&labels.name, "involved_object_name"),
            reason: reason.unwrap_or_else(|| "reason".to_owned()),
            is_foreign: count.is_some(),
            last_seen: last_seen.or_else(|| count.is_none().then(|| LAST_SEEN.to_owned())),
            count: count.unwrap_or_else(|| COUNT.to_owned()),
            keep_labels,
        }
    }

    /// The labels that identify one object.
    pub fn object_labels(&self) -> Vec<&str> {
        self.with_kept([&self.kind, &self.namespace, &self.name].into_iter().flatten())
    }

    /// The labels of an alert about one object.
    pub fn alert_labels(&self) -> Vec<&str> {
        let labels = [&self.controller, &self.kind, &self.namespace, &self.name];
        self.with_kept(labels.into_iter().flatten().chain([&self.reason]))
    }

    /// The labels of an alert about all objects together.
    pub fn total_labels(&self) -> Vec<&str> {
        self.with_kept([&self.controller, &self.kind].into_iter().flatten().chain([&self.reason]))
    }

    pub fn with_kept<'a>(&'a self, labels: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
        distinct(self.keep_labels.iter().chain(labels).map(String::as_str))
    }
}
