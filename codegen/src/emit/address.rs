//! Stable addresses of reasons and alerts. People link to these, so they never change.

use super::text::percent_encoded;

/// A name as part of an address or a file name. Different names give different results.
pub fn slug(name: &str) -> String {
    let spell = |byte: u8| match byte {
        b' ' => "_".to_owned(),
        _ if byte.is_ascii_alphanumeric() || byte == b'-' => char::from(byte).to_string(),
        _ => format!("~{byte:02x}"),
    };
    name.bytes().map(spell).collect()
}

pub fn reason_anchor(reason: &str) -> String {
    format!("reason-{}", slug(reason))
}

pub fn alert_anchor(alert: &str) -> String {
    format!("alert-{}", slug(alert))
}

pub fn runbook_url(site_url: &str, catalog: &str, alert: &str) -> String {
    let site_url = site_url.trim_end_matches('/');
    format!("{site_url}/{}/alerts/{}.html", percent_encoded(catalog), slug(alert))
}
