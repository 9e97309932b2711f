//! One reconcile of one Glance, and what its steps have in common.
//!
//! A step saves what happened before it emits the event for it. Each pass starts from what is
//! saved, so neither a poll nor a restart repeats an event.

use std::fmt::Debug;
use std::time::Duration;

use evcat_runtime::{Recorder, set_condition};
use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use kube::api::{Patch, PatchParams};
use kube::{Api, Client, Resource, ResourceExt, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::crd::{Glance, GlanceStatus};
use crate::events::{Event, Reason};
use crate::metrics::Metrics;

const FIELD_MANAGER: &str = "glance-controller";

pub struct Context {
    pub client: Client,
    pub recorder: Recorder<Reason>,
    pub metrics: Metrics,
    pub poll_interval: Duration,
}

pub struct Pass<'a> {
    pub context: &'a Context,
    /// As it is stored.
    pub glance: Glance,
    /// As the next `save` stores it.
    pub status: GlanceStatus,
    pub name: String,
    pub namespace: String,
}

pub fn condition(
    kind: &str,
    is_true: bool,
    reason: &str,
    message: &str,
    generation: Option<i64>,
) -> Condition {
    Condition {
        type_: kind.to_owned(),
        status: if is_true { "True" } else { "False" }.to_owned(),
        reason: reason.to_owned(),
        message: message.to_owned(),
        observed_generation: generation,
        last_transition_time: Time(jiff::Timestamp::now()),
    }
}

impl<'a> Pass<'a> {
    pub fn new(glance: Glance, context: &'a Context) -> Self {
        let (name, namespace) = (glance.name_any(), glance.namespace().unwrap_or_default());
        Self { context, status: glance.status.clone().unwrap_or_default(), glance, name, namespace }
    }

    pub fn emit(&self, event: Event<'_>) {
        self.context.recorder.emit(&self.glance, event);
    }

    pub fn api<K: Resource<Scope = NamespaceResourceScope, DynamicType = ()>>(&self) -> Api<K> {
        Api::namespaced(self.context.client.clone(), &self.namespace)
    }

    pub fn child_name(&self, suffix: &str) -> String {
        format!("{}-{suffix}", self.name)
    }

    pub fn stored(&self, kind: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.type_ == kind)
    }

    /// Sets a condition and saves the status. Returns whether the condition changed.
    pub async fn report(
        &mut self,
        kind: &str,
        is_true: bool,
        reason: &str,
        message: &str,
    ) -> Result<bool> {
        self.save(condition(kind, is_true, reason, message, self.glance.metadata.generation)).await
    }

    pub async fn save(&mut self, condition: Condition) -> Result<bool> {
        let is_change = set_condition(&mut self.status.conditions, condition);
        if self.glance.status.as_ref() != Some(&self.status) {
            let patch = Patch::Merge(json!({"status": self.status}));
            let saved: Glance =
                self.api().patch_status(&self.name, &PatchParams::default(), &patch).await?;
            self.adopt(saved);
        }
        Ok(is_change)
    }

    pub async fn patch_metadata(&mut self, metadata: Value) -> Result<()> {
        let patch = Patch::Merge(json!({"metadata": metadata}));
        let saved = self.api().patch(&self.name, &PatchParams::default(), &patch).await?;
        self.adopt(saved);
        Ok(())
    }

    /// Takes over a write's result, but not a spec that changed meanwhile: that is the next pass's.
    fn adopt(&mut self, saved: Glance) {
        let generation = self.glance.metadata.generation;
        self.glance.status = saved.status;
        self.glance.metadata = kube::api::ObjectMeta { generation, ..saved.metadata };
    }

    /// Creates or updates an object that this Glance owns.
    pub async fn apply<K>(&self, name: &str, mut manifest: Value) -> Result<K>
    where
        K: Resource<Scope = NamespaceResourceScope, DynamicType = ()>
            + Clone
            + DeserializeOwned
            + Debug,
    {
        manifest["apiVersion"] = K::api_version(&()).into();
        manifest["kind"] = K::kind(&()).into();
        self.apply_to(&self.api(), name, manifest).await
    }

    pub async fn apply_to<K: Clone + DeserializeOwned + Debug>(
        &self,
        api: &Api<K>,
        name: &str,
        mut manifest: Value,
    ) -> Result<K> {
        manifest["metadata"]["name"] = name.into();
        manifest["metadata"]["ownerReferences"] = json!([self.glance.controller_owner_ref(&())]);
        api.patch(name, &PatchParams::apply(FIELD_MANAGER).force(), &Patch::Apply(manifest)).await
    }

    /// A pod that runs `command` with the configuration that the earlier steps rendered.
    pub fn pod(&self, image: &str, command: &str) -> Value {
        let connection =
            json!({"name": self.glance.spec.database.secret_name, "key": "connection"});
        json!({
            "containers": [{
                "name": "glance",
                "image": image,
                "command": command.split(' ').collect::<Vec<_>>(),
                "env": [{"name": "OS_DATABASE__CONNECTION", "valueFrom": {"secretKeyRef": connection}}],
                "volumeMounts": [{"name": "config", "mountPath": "/etc/glance/glance.conf.d"}],
            }],
            "volumes": [{"name": "config", "projected": {"sources": [
                {"configMap": {"name": self.child_name("config")}},
                {"secret": {"name": self.child_name("backends")}},
            ]}}],
        })
    }
}
