//! A promtool unit test of the rule file.

use std::collections::HashMap;

use evcat_core::header;
use evcat_core::model::{Alert, Catalog, Duration, Event, Target, distinct};
use evcat_core::project::{Metrics, Options, with_name};
use evcat_core::source::Text;
use evcat_core::text::double_quoted;
use evcat_core::yaml::Yaml;

use super::rules::{Rule, alerted_controllers};

/// How long after its window an alert has surely resolved.
const SETTLING: u64 = 60;

/// Who reports what about which kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Subject<'a> {
    controller: &'a str,
    kind: &'a str,
    reason: &'a str,
    /// Whether other controllers report the same, so that the test's name needs this one's.
    is_shared: bool,
}

struct Suite<'a> {
    metrics: &'a Metrics,
    /// Seconds between samples and between evaluations. It divides every duration of the rules.
    step: u64,
}

pub fn render(catalog: &Catalog, options: &Options) -> String {
    let durations = catalog.alerts.iter().flat_map(|alert| [alert.window, alert.pending_for]);
    let step = durations.map(Duration::as_secs).fold(60, greatest_common_divisor);
    let suite = Suite { metrics: &options.metrics, step };
    let events = catalog.events_by_reason();
    let mut tests = Vec::new();
    for alert in &catalog.alerts {
        let rule = Rule::for_alert(alert, catalog, options);
        let subjects = subjects(alert, &events);
        tests.extend(subjects.iter().map(|subject| suite.fires(alert, &rule, *subject)));
        tests.extend(subjects.first().map(|subject| suite.stays_quiet(alert, *subject, catalog)));
    }
    if let Some(rule) = Rule::for_absence(catalog, options) {
        tests.extend(suite.absence(&rule, &alerted_controllers(catalog)));
    }
    let rules_file = options.rules_file.as_deref().unwrap_or(Target::Rules.file_name());
    let document = Yaml::map([
        ("rule_files", Yaml::texts([with_name(rules_file, &catalog.name)])),
        ("evaluation_interval", time(step)),
        ("tests", Yaml::List(tests)),
    ]);
    header::for_yaml(catalog) + "# Run it with `promtool test rules`.\n" + &document.to_document()
}

fn subjects<'a>(alert: &Alert, events: &HashMap<&str, &'a Event>) -> Vec<Subject<'a>> {
    let alerted = alert.reasons.iter().filter_map(|reason| events.get(reason.as_str()).copied());
    distinct(alerted.flat_map(|event| {
        event.variants.iter().flat_map(move |variant| {
            let (reason, is_shared) = (&event.reason, variant.controllers.len() > 1);
            variant.controllers.iter().flat_map(move |controller| {
                variant.kinds.iter().map(move |kind| Subject {
                    controller,
                    kind,
                    reason,
                    is_shared,
                })
            })
        })
    }))
}

impl Suite<'_> {
    fn fires(&self, alert: &Alert, rule: &Rule, subject: Subject<'_>) -> Yaml {
        let fires_at = event_time(alert) + alert.pending_for.as_secs();
        let window_end = event_time(alert) + alert.window.as_secs();
        let labels = self.labels(subject, alert.at_least == 1);
        let expect = |at, fires: bool| expectation(rule, at, fires.then(|| labels.clone()));
        let mut checks = vec![expect(fires_at - self.step, false)];
        if fires_at < window_end {
            checks.extend(
                distinct([fires_at, window_end - self.step]).iter().map(|&at| expect(at, true)),
            );
        }
        checks.push(expect(window_end.max(fires_at) + SETTLING, false));
        let from =
            if subject.is_shared { format!(" from {}", subject.controller) } else { String::new() };
        let name = format!(
            "{} fires on {} about {}{from}, and resolves",
            rule.name, subject.reason, subject.kind
        );
        self.test(name, self.series(alert, subject, alert.at_least), checks)
    }

    fn stays_quiet(&self, alert: &Alert, subject: Subject<'_>, catalog: &Catalog) -> Yaml {
        let longer_reason = format!("{}Elsewhere", subject.reason);
        let sibling = catalog.events().find(|event| !alert.reasons.contains(&event.reason));
        let mut others = vec![Subject { reason: &longer_reason, ..subject }];
        others.extend(sibling.map(|event| Subject { reason: &event.reason, ..subject }));
        others.extend(
            self.metrics.kind.as_ref().map(|_| Subject { kind: "Some other kind", ..subject }),
        );
        let foreign = Subject { controller: "some other controller", ..subject };
        others.extend(self.metrics.controller.as_ref().map(|_| foreign));
        let mut series: Vec<_> = distinct(others)
            .iter()
            .flat_map(|other| self.series(alert, *other, alert.at_least))
            .collect();
        series.extend(self.series(alert, subject, alert.at_least - 1));
        let at = event_time(alert) + alert.pending_for.as_secs();
        let name = format!("{} is quiet for too few events and for others' events", alert.name);
        self.test(name, series, vec![check(&alert.name, at, Vec::new())])
    }

    fn absence(&self, rule: &Rule, controllers: &[&[Text]]) -> [Yaml; 2] {
        let at = rule.pending_for.as_secs();
        let label = self.metrics.controller.as_ref().filter(|_| !self.metrics.is_foreign);
        let label = label.map(String::as_str);
        // The last of a list shows that any will do.
        let reporting = controllers.iter().map(|names| label.zip(names.last().map(Text::as_str)));
        // `absent` keeps no label of a regular expression.
        let missing = controllers.iter().map(|names| match names {
            [only] => label.map(|label| (label, only.as_str())),
            _ => None,
        });
        let each = distinct(missing).into_iter().map(Vec::from_iter);
        let idle = format!("0+0x{}", at / self.step);
        let present = distinct(reporting)
            .into_iter()
            .map(|pair| input(&self.metrics.count, pair.as_slice(), idle.clone()));
        [
            self.test(
                format!("{} is quiet while the metrics are there", rule.name),
                present.collect(),
                vec![expectation(rule, at, [])],
            ),
            self.test(
                format!("{} fires without them", rule.name),
                Vec::new(),
                vec![expectation(rule, at - self.step, []), expectation(rule, at, each)],
            ),
        ]
    }

    fn test(&self, name: String, series: Vec<Yaml>, checks: Vec<Yaml>) -> Yaml {
        Yaml::map([
            ("name", Yaml::Text(name)),
            ("interval", time(self.step)),
            ("input_series", Yaml::List(series)),
            ("alert_rule_test", Yaml::List(checks)),
        ])
    }

    /// The metrics of `count` events at [`event_time`].
    fn series(&self, alert: &Alert, subject: Subject<'_>, count: u32) -> Vec<Yaml> {
        let before = event_time(alert) / self.step;
        let after = (alert.window.max(alert.pending_for).as_secs() + SETTLING) / self.step;
        let counter = format!("0+0x{} {count}+0x{after}", before - 1);
        let labels = self.labels(subject, self.metrics.is_foreign);
        let mut series = vec![input(&self.metrics.count, &labels, counter)];
        if let Some(gauge) = self.metrics.last_seen.as_ref().filter(|_| count > 0) {
            let values = format!("_x{before} {}+0x{after}", event_time(alert));
            series.push(input(gauge, &self.labels(subject, true), values));
        }
        series
    }

    fn labels<'a>(&'a self, subject: Subject<'a>, names_object: bool) -> Vec<(&'a str, &'a str)> {
        let metrics = self.metrics;
        let value = |name: &str| match name {
            _ if name == metrics.reason => subject.reason,
            _ if Some(name) == metrics.controller.as_deref() => subject.controller,
            _ if Some(name) == metrics.kind.as_deref() => subject.kind,
            _ => "example",
        };
        let names = if names_object { metrics.alert_labels() } else { metrics.total_labels() };
        names.into_iter().map(|name| (name, value(name))).collect()
    }
}

fn input(metric: &str, labels: &[(&str, &str)], values: String) -> Yaml {
    let labels = labels.iter().map(|(name, value)| format!("{name}={}", double_quoted(value)));
    let series = format!("{metric}{{{}}}", labels.collect::<Vec<_>>().join(", "));
    Yaml::text_map([("series", series), ("values", values)])
}

/// Expects exactly one alert of `rule` for each set of labels.
fn expectation<'a>(
    rule: &'a Rule,
    at: u64,
    firing: impl IntoIterator<Item = Vec<(&'a str, &'a str)>>,
) -> Yaml {
    let alert = |labels: Vec<(&'a str, &'a str)>| {
        let own = rule.labels.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Yaml::map([
            ("exp_labels", Yaml::text_map(labels.into_iter().chain(own))),
            ("exp_annotations", Yaml::text_map(rule.annotations.iter().cloned())),
        ])
    };
    check(&rule.name, at, firing.into_iter().map(alert).collect())
}

fn check(alert: &str, at: u64, expected: Vec<Yaml>) -> Yaml {
    Yaml::map([
        ("eval_time", time(at)),
        ("alertname", Yaml::text(alert)),
        ("exp_alerts", Yaml::List(expected)),
    ])
}

/// When the event of a test happens, in seconds: on a step of the rule, with one before it.
fn event_time(alert: &Alert) -> u64 {
    2 * super::promql::resolution(alert).as_secs().max(60)
}

fn time(seconds: u64) -> Yaml {
    Yaml::bare(Duration::from_secs(seconds))
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
