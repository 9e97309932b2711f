//! One write to the API server, and what its answer means.

use std::time::Duration;

use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{Request, StatusCode};
use jiff::Timestamp;
use kube::Client;
use serde_json::{Value, json};

use crate::queue::Write;
use crate::{Config, Error, EventApi};

const MAX_INSTANCE_BYTES: usize = 128;
/// A server that asks for more is asked again sooner than it likes, but not never.
const MAX_RETRY_AFTER: Duration = Duration::from_mins(5);

pub enum Failure {
    /// Nothing can be written now. The server may have said for how long.
    Unreachable(Error, Option<Duration>),
    /// This event failed, and others may not.
    Temporary(Error),
    /// Lasting, unless the server has only just started and has not read its roles yet.
    Forbidden(Error),
    Permanent(Error),
}

struct Reply {
    status: StatusCode,
    retry_after: Option<Duration>,
    body: String,
}

pub async fn send(client: &Client, config: &Config, write: &Write) -> Result<(), Failure> {
    let unreachable = |cause: String| Failure::Unreachable(Error::Unavailable(cause), None);
    let reply = tokio::time::timeout(config.request_timeout, upsert(client, config, write))
        .await
        .map_err(|_| unreachable("the request timed out".to_owned()))?;
    let reply = match reply {
        Err(kube::Error::HttpError(invalid)) => {
            return Err(Failure::Permanent(Error::Rejected(invalid.to_string())));
        }
        reply => reply.map_err(|error| unreachable(error.to_string()))?,
    };
    if reply.status.is_success() { Ok(()) } else { Err(classify(&reply, write)) }
}

async fn upsert(client: &Client, config: &Config, write: &Write) -> kube::Result<Reply> {
    let object = &write.key.topic.object;
    let root = match config.api {
        EventApi::Events => "/apis/events.k8s.io/v1",
        EventApi::Core => "/api/v1",
    };
    let collection = format!("{root}/namespaces/{}/events", object.event_namespace());
    let patch = async || {
        let request = Request::patch(format!("{collection}/{}", object.event_name(write.unique)));
        call(
            client,
            request.header(CONTENT_TYPE, "application/merge-patch+json"),
            &tally(config.api, write),
        )
        .await
    };
    if write.delivered > 0 {
        let reply = patch().await?;
        // An event that has expired is created again, with its whole count.
        if reply.status != StatusCode::NOT_FOUND {
            return Ok(reply);
        }
    }
    let create = Request::post(&collection).header(CONTENT_TYPE, "application/json");
    let reply = call(client, create, &event(config, write)).await?;
    // A conflict is our own earlier create, whose reply was lost.
    if reply.status == StatusCode::CONFLICT { patch().await } else { Ok(reply) }
}

async fn call(
    client: &Client,
    request: http::request::Builder,
    body: &Value,
) -> kube::Result<Reply> {
    let request =
        request.body(body.to_string().into_bytes().into()).map_err(kube::Error::HttpError)?;
    let (head, body) = client.send(request).await?.into_parts();
    let retry_after =
        head.headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    Ok(Reply {
        status: head.status,
        retry_after: retry_after.map(|seconds| Duration::from_secs(seconds).min(MAX_RETRY_AFTER)),
        body: String::from_utf8_lossy(&body.collect_bytes().await?).into_owned(),
    })
}

fn classify(reply: &Reply, write: &Write) -> Failure {
    let status: Value = serde_json::from_str(&reply.body).unwrap_or_default();
    let message =
        status["message"].as_str().map_or_else(|| reply.status.to_string(), str::to_owned);
    let mut causes = status["details"]["causes"].as_array().into_iter().flatten();
    let is_terminating = causes.any(|cause| cause["reason"] == "NamespaceTerminating");
    let namespace_gone =
        || Error::NamespaceGone(write.key.topic.object.event_namespace().to_owned());
    match reply.status.as_u16() {
        403 if is_terminating => Failure::Permanent(namespace_gone()),
        404 if status["details"]["kind"] == "namespaces" => Failure::Permanent(namespace_gone()),
        403 => Failure::Forbidden(Error::Forbidden(message)),
        401 | 429 | 502..=504 => {
            Failure::Unreachable(Error::Unavailable(message), reply.retry_after)
        }
        404 | 408 | 409 | 500.. => Failure::Temporary(Error::Unavailable(message)),
        _ => Failure::Permanent(Error::Rejected(message)),
    }
}

/// The fields that a repeat changes.
fn tally(api: EventApi, write: &Write) -> Value {
    match api {
        // A series starts at 2.
        EventApi::Events if write.count == 1 => json!({}),
        EventApi::Events => {
            json!({"series": {"count": write.count, "lastObservedTime": micros(write.last_time)}})
        }
        EventApi::Core => {
            json!({"count": write.count, "lastTimestamp": format!("{:.0}", write.last_time)})
        }
    }
}

fn event(config: &Config, write: &Write) -> Value {
    let (object, spec) = (&write.key.topic.object, write.key.topic.spec);
    let controller = config.controller.as_deref().unwrap_or(spec.controller);
    let instance = config.instance.as_deref().unwrap_or(controller);
    let reference = json!({
        "apiVersion": object.api_version,
        "kind": object.kind,
        "namespace": object.namespace,
        "name": object.name,
        "uid": object.uid,
        "fieldPath": object.field_path,
    });
    let mut event = tally(config.api, write);
    event["metadata"] = json!({"name": object.event_name(write.unique)});
    event["reason"] = spec.reason.into();
    event["type"] = spec.event_type.as_str().into();
    event["action"] = spec.action.into();
    event["reportingInstance"] =
        instance[..instance.floor_char_boundary(MAX_INSTANCE_BYTES)].into();
    match config.api {
        EventApi::Events => {
            event["regarding"] = reference;
            event["note"] = (*write.message).into();
            event["eventTime"] = micros(write.first_time).into();
            event["reportingController"] = controller.into();
        }
        EventApi::Core => {
            event["involvedObject"] = reference;
            event["message"] = (*write.message).into();
            event["firstTimestamp"] = format!("{:.0}", write.first_time).into();
            // Field selectors read one of these or the other.
            event["reportingComponent"] = controller.into();
            event["source"] = json!({"component": controller});
        }
    }
    event
}

/// The API server takes exactly six fractional digits.
fn micros(time: Timestamp) -> String {
    format!("{time:.6}")
}
