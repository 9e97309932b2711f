//! An Event object as either API shows it.
//!
//! The two APIs rename fields and compute none, so each fact is looked for in several places.

use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Observed {
    pub kind: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub metadata: Metadata,
    pub reason: Option<String>,
    #[serde(rename = "type")]
    pub event_type: Option<String>,
    #[serde(alias = "note")]
    pub message: Option<String>,
    #[serde(alias = "regarding")]
    pub involved_object: Option<Reference>,
    #[serde(alias = "reportingController")]
    reporting_component: Option<String>,
    #[serde(alias = "deprecatedSource")]
    source: Option<Source>,
    #[serde(alias = "deprecatedCount")]
    count: Option<i64>,
    series: Option<Series>,
    event_time: Option<String>,
    #[serde(alias = "deprecatedFirstTimestamp")]
    first_timestamp: Option<String>,
    #[serde(alias = "deprecatedLastTimestamp")]
    last_timestamp: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    #[serde(deserialize_with = "or_default")]
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub namespace: String,
    #[serde(deserialize_with = "or_default")]
    pub uid: String,
    #[serde(deserialize_with = "or_default")]
    pub resource_version: String,
    creation_timestamp: Option<String>,
    managed_fields: Option<Vec<FieldManager>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reference {
    #[serde(deserialize_with = "or_default")]
    pub kind: String,
    #[serde(deserialize_with = "or_default")]
    pub namespace: String,
    #[serde(deserialize_with = "or_default")]
    pub name: String,
}

#[derive(Clone, Debug, Deserialize)]
struct FieldManager {
    time: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
struct Source {
    component: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Series {
    count: Option<i64>,
    last_observed_time: Option<String>,
}

/// Clients in other languages write `null` where Go leaves a field out.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    field: D,
) -> Result<T, D::Error> {
    Option::deserialize(field).map(Option::unwrap_or_default)
}

impl Observed {
    pub fn controller(&self) -> &str {
        let reporting = self.reporting_component.as_deref().filter(|name| !name.is_empty());
        reporting.or_else(|| self.source.as_ref()?.component.as_deref()).unwrap_or_default()
    }

    pub fn object_kind(&self) -> &str {
        self.involved_object.as_ref().map_or("", |object| &object.kind)
    }

    pub fn occurrences(&self) -> u32 {
        let count = self.series.as_ref().and_then(|series| series.count).or(self.count);
        count.and_then(|count| u32::try_from(count).ok()).unwrap_or(1).max(1)
    }

    /// When it first happened, by the emitter's clock.
    pub fn first_time(&self) -> Option<&str> {
        self.event_time.as_deref().or(self.first_timestamp.as_deref())
    }

    /// When it last happened, by the emitter's clock.
    pub fn last_time(&self) -> Option<&str> {
        let in_series =
            self.series.as_ref().and_then(|series| series.last_observed_time.as_deref());
        let created = self.metadata.creation_timestamp.as_deref();
        in_series.or(self.last_timestamp.as_deref()).or(self.first_time()).or(created)
    }

    /// When it was last written, by the API server's clock.
    pub fn write_time(&self) -> Option<&str> {
        self.metadata
            .managed_fields
            .iter()
            .flatten()
            .filter_map(|manager| manager.time.as_deref())
            .max()
    }
}
