# controller-runtime's recorders and operation results.
wrappers:
  # Bare names, because managers and clusters are often wrapped.
  - function: GetEventRecorderFor
    arguments: [controller]
    returns: recorder
    result: k8s.io/client-go/tools/record.EventRecorder
  # Up to v0.24 it returns client-go's events.EventRecorder, whose Eventf is the same.
  - function: GetEventRecorder
    arguments: [controller]
    returns: recorder
    result: sigs.k8s.io/controller-runtime/pkg/recorder.EventRecorder
  - function: sigs.k8s.io/controller-runtime/pkg/recorder.EventRecorder.Eventf
    arguments: [object, _, type, reason, action, format]
  - function: sigs.k8s.io/controller-runtime/pkg/recorder.EventRecorder.AnnotatedEventf
    arguments: [object, _, _, type, reason, action, format]
  - function:
      - sigs.k8s.io/controller-runtime/pkg/controller/controllerutil.CreateOrUpdate
      - sigs.k8s.io/controller-runtime.CreateOrUpdate
    arguments: [_, _, _, _]
    returns: choice
    values: [unchanged, created, updated]
  - function:
      - sigs.k8s.io/controller-runtime/pkg/controller/controllerutil.CreateOrPatch
      - sigs.k8s.io/controller-runtime.CreateOrPatch
    arguments: [_, _, _, _]
    returns: choice
    values: [unchanged, created, updated, updatedStatus, updatedStatusOnly]
  - {function: sigs.k8s.io/controller-runtime/pkg/controller/controllerutil.OperationResult, arguments: [value], returns: value}
  - package: sigs.k8s.io/controller-runtime/pkg/controller/controllerutil
    constants:
      OperationResultNone: unchanged
      OperationResultCreated: created
      OperationResultUpdated: updated
      OperationResultUpdatedStatus: updatedStatus
      OperationResultUpdatedStatusOnly: updatedStatusOnly
