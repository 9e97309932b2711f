//! Commands that find events.

use evcat_core::text::shell_word;

pub fn watch_reason(reason: &str) -> String {
    watch(&[("reason", reason)])
}

pub fn watch_warnings(controller: &str) -> String {
    watch(&[("type", "Warning"), ("reportingComponent", controller)])
}

fn watch(fields: &[(&str, &str)]) -> String {
    let escape = |value: &str| value.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\=");
    let terms: Vec<_> =
        fields.iter().map(|(key, value)| format!("{key}={}", escape(value))).collect();
    format!("kubectl get events --field-selector {} -w", shell_word(&terms.join(",")))
}
