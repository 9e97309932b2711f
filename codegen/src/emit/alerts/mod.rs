//! Prometheus rules, their test, and what Alertmanager does with them.

pub mod alertmanager;
mod promql;
pub mod resource;
pub mod rules;
pub mod rules_test;

use evcat_core::model::{Alert, Duration};

/// When an alert fires, in words.
pub fn timing(alert: &Alert) -> String {
    let count = match alert.at_least {
        1 => "one event".to_owned(),
        many => format!("{many} events over all objects"),
    };
    let wait = match alert.pending_for {
        wait if wait == Duration::default() => String::new(),
        wait => format!(", after a wait of {wait}"),
    };
    format!("{count} within {}{wait}", alert.window)
}

/// Makes a Go template, which Prometheus and Helm both use, print `text` as it is.
fn go_template_literal(text: &str) -> String {
    text.replace("{{", r#"{{ "{{" }}"#)
}
