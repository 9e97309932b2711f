//! A real API server, and clients whose requests can be watched and spoiled.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use http::{Request, Response};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::Client;
use kube::api::ObjectMeta;
use kube::client::Body;
use kube::config::{KubeConfigOptions, Kubeconfig};

pub async fn client(kubeconfig: &Path) -> Client {
    let file = Kubeconfig::read_from(kubeconfig).unwrap();
    kube::Config::from_custom_kubeconfig(file, &KubeConfigOptions::default())
        .await
        .unwrap()
        .try_into()
        .unwrap()
}

/// An object for events to be about. The server does not check that it exists.
pub fn object(namespace: &str, name: &str) -> ConfigMap {
    let metadata = ObjectMeta {
        namespace: Some(namespace.to_owned()),
        name: Some(name.to_owned()),
        uid: Some(format!("uid-of-{name}")),
        ..ObjectMeta::default()
    };
    ConfigMap { metadata, ..ConfigMap::default() }
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// The server does the work, and the connection breaks before its reply.
    LostReply,
    /// 429, with `Retry-After: 2`.
    Throttled,
}

/// When each request was made.
pub type Requests = Arc<Mutex<Vec<Instant>>>;

/// A client whose first requests meet `faults`.
pub fn spoiled(real: Client, faults: &'static [Fault]) -> (Client, Requests) {
    let requests = Requests::default();
    let log = Arc::clone(&requests);
    let service = tower::service_fn(move |request: Request<Body>| {
        let mut log = log.lock().unwrap();
        let (real, fault) = (real.clone(), faults.get(log.len()));
        log.push(Instant::now());
        async move {
            match fault {
                None => Ok(real.send(request).await?),
                Some(Fault::LostReply) => {
                    assert!(real.send(request).await?.status().is_success());
                    Err(tower::BoxError::from("connection reset"))
                }
                Some(Fault::Throttled) => Ok(Response::builder()
                    .status(429)
                    .header("Retry-After", "2")
                    .body(Body::empty())?),
            }
        }
    });
    (Client::new(service, "default"), requests)
}
