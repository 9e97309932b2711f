# kube-rs's recorder, and k8s-openapi Event objects created through an Api.
wrappers:
  - function: [kube::runtime::events::Recorder::new, kube_runtime::events::Recorder::new]
    arguments: [_, controller]
    returns: recorder
    result: kube::runtime::events::Recorder
  - function: [kube::runtime::events::Recorder::publish, kube_runtime::events::Recorder::publish]
    arguments: [event, object]
    event: kube::runtime::events::Event
  # Older versions bind the object when the recorder is made.
  - function: [kube::runtime::events::Recorder::new, kube_runtime::events::Recorder::new]
    arguments: [_, controller, object]
    returns: recorder
    result: kube::runtime::events::Recorder
  - function: [kube::runtime::events::Recorder::publish, kube_runtime::events::Recorder::publish]
    arguments: [event]
    event: kube::runtime::events::Event
  - struct: [kube::runtime::events::Event, kube_runtime::events::Event]
    fields: {reason: reason, type: type_, message: note, action: action}
  - {package: [kube::runtime::events::EventType, kube_runtime::events::EventType], constants: {Normal: Normal, Warning: Warning}}
  - {struct: [kube::runtime::events::Reporter, kube_runtime::events::Reporter], fields: {controller: controller}}
  - {function: [kube::runtime::events::Reporter::from, kube_runtime::events::Reporter::from], arguments: [value], returns: value}
  # Bare, because it is a trait method of every resource.
  - {function: object_ref, arguments: [_], returns: value}
  - {function: create, arguments: [_, event]}
  - struct: k8s_openapi::api::core::v1::Event
    fields:
      reason: reason
      type: type_
      message: message
      action: action
      object: involved_object
      controller: [source.component, reporting_component]
  - struct: k8s_openapi::api::events::v1::Event
    fields:
      reason: reason
      type: type_
      message: note
      action: action
      object: regarding
      controller: [reporting_controller, deprecated_source.component]
  - {struct: k8s_openapi::api::core::v1::EventSource, fields: {controller: component}}
  - {struct: k8s_openapi::api::core::v1::ObjectReference, fields: {kind: kind}}
  - struct: k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition
    fields: {condition: type_, status: status, reason: reason, message: message}
