//! From occurrences to metrics. Whatever a cluster emits, the number of series is bounded.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use evcat_core::observed::Observed;
use evcat_runtime::series::{EventSeries, Labels, label_list, write_family};
use jiff::Timestamp;

use crate::catalogs::Catalog;

/// Counters for catalogued reasons on kinds or with types that the catalog does not give them.
const MAX_EXTRA_COUNTERS: usize = 1000;
const MAX_UNCATALOGUED: usize = 200;
/// Stands for the reasons past that bound.
const OTHER_REASONS: &str = "(other)";
/// core/v1 does not limit the fields that become labels.
const MAX_LABEL_BYTES: usize = 253;

pub struct Counters {
    /// By controller.
    reasons: HashMap<String, HashSet<String>>,
    max_label_sets: usize,
    state: Mutex<State>,
}

struct State {
    series: EventSeries,
    uncatalogued: BTreeMap<String, u64>,
}

impl Counters {
    pub fn new(catalogs: &[Catalog], max_series: usize, series_ttl: Duration) -> Self {
        let mut series = EventSeries::new(max_series, series_ttl);
        let mut reasons: HashMap<_, HashSet<_>> = HashMap::new();
        for controller in catalogs.iter().flat_map(Catalog::controllers) {
            reasons.entry(controller.clone()).or_default();
        }
        for event in catalogs.iter().flat_map(|catalog| &catalog.events) {
            let reason = &event.reason;
            let reporters = event.variants.iter().flat_map(|variant| {
                variant.controllers().iter().map(move |controller| (variant, controller))
            });
            for (variant, controller) in reporters {
                reasons.entry(controller.clone()).or_default().insert(reason.clone());
                for kind in &variant.kinds {
                    series.count(
                        Labels {
                            controller,
                            kind,
                            reason,
                            event_type: variant.event_type.as_str(),
                        },
                        0,
                    );
                }
            }
        }
        let max_label_sets = series.counter_count() + MAX_EXTRA_COUNTERS;
        Self {
            reasons,
            max_label_sets,
            state: Mutex::new(State { series, uncatalogued: BTreeMap::new() }),
        }
    }

    pub fn covers(&self, event: &Observed) -> bool {
        self.reasons.contains_key(event.controller())
    }

    /// Adds `occurrences` of an event that last happened at `time`.
    pub fn record(&self, event: &Observed, occurrences: u32, time: Timestamp) {
        let (controller, reason) =
            (event.controller(), event.reason.as_deref().unwrap_or_default());
        let event_type = bounded(event.event_type.as_deref().unwrap_or_default());
        let labels = Labels { controller, kind: bounded(event.object_kind()), reason, event_type };
        let is_catalogued =
            self.reasons.get(controller).is_some_and(|reasons| reasons.contains(reason));
        let State { series, uncatalogued } = &mut *self.state();
        if is_catalogued
            && (series.counter_count() < self.max_label_sets || series.has_counter(labels))
        {
            series.count(labels, occurrences.into());
            let (namespace, name) =
                event.involved_object.as_ref().map_or(("", ""), |o| (&o.namespace, &o.name));
            series.stamp(labels, bounded(namespace), bounded(name), time);
            return;
        }
        let drift =
            |reason| label_list(&[("reporting_controller", controller), ("reason", reason)]);
        let key = Some(drift(bounded(reason)))
            .filter(|key| uncatalogued.len() < MAX_UNCATALOGUED || uncatalogued.contains_key(key));
        *uncatalogued.entry(key.unwrap_or_else(|| drift(OTHER_REASONS))).or_default() +=
            u64::from(occurrences);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bounded(label: &str) -> &str {
    &label[..label.floor_char_boundary(MAX_LABEL_BYTES)]
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut state = self.state();
        state.series.snapshot().fmt(f)?;
        let help =
            "Occurrences of reasons that a catalogued controller emits and its catalog lacks.";
        write_family(f, "evcat_uncatalogued_events_total", "counter", help, &state.uncatalogued)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_event_counts_under_the_listed_controller_that_reported_it() {
        let variant =
            json!({"controller": "a", "controllers": ["a", "b"], "type": "Normal", "kinds": ["K"]});
        let catalog = json!({"version": 1, "events": [{"reason": "R", "variants": [variant]}]});
        let catalog = serde_json::from_value(catalog).unwrap();
        let counters = Counters::new(&[catalog], 10, Duration::from_mins(1));
        let event = json!({"reportingComponent": "b", "reason": "R", "type": "Normal", "involvedObject": {"kind": "K"}});
        counters.record(&serde_json::from_value(event).unwrap(), 2, Timestamp::now());
        let text = counters.to_string();
        for (name, count) in [("a", 0), ("b", 2)] {
            let line =
                format!(r#"="{name}",involved_object_kind="K",reason="R",type="Normal"}} {count}"#);
            assert!(text.contains(&line), "no {line} in {text}");
        }
    }

    #[test]
    fn endless_unknown_reasons_are_all_counted_in_few_series() {
        let catalog =
            serde_json::from_value(json!({"version": 1, "controller": "c", "events": []})).unwrap();
        let counters = Counters::new(&[catalog], 10, Duration::from_mins(1));
        for n in 0..1000 {
            let event = json!({"reportingComponent": "c", "reason": n.to_string()});
            counters.record(&serde_json::from_value(event).unwrap(), 1, Timestamp::now());
        }
        let text = counters.to_string();
        assert_eq!(text.matches("reason=").count(), MAX_UNCATALOGUED + 1);
        assert!(text.contains("reason=\"(other)\"} 800\n"), "{text}");
    }
}
