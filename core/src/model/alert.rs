use std::collections::BTreeMap;

use serde::Serialize;

use super::duration::Duration;
use crate::source::{Span, Text};

#[derive(Debug, Serialize)]
pub struct Alert {
    pub name: Text,
    pub reasons: Vec<Text>,
    /// Those that report any of the reasons.
    pub controllers: Vec<Text>,
    /// Those that any of the reasons is about.
    pub kinds: Vec<Text>,
    pub severity: Text,
    pub window: Duration,
    #[serde(rename = "for")]
    pub pending_for: Duration,
    #[serde(skip)]
    pub pending_for_span: Option<Span>,
    pub at_least: u32,
    pub summary: Text,
    pub description: Option<Text>,
    pub labels: BTreeMap<Text, Text>,
    pub runbook: Runbook,
}

#[derive(Debug, Default, Serialize)]
pub struct Runbook {
    pub impact: Option<Text>,
    pub diagnosis: Option<Text>,
    pub mitigation: Option<Text>,
}
