# stackable-operator reports each error of a reconcile, with the error's category as the reason.
wrappers:
  # Older releases take a client first, and then report as the name that follows it.
  - function: stackable_operator::logging::controller::report_controller_reconciled
    arguments: [recorder, controller, _]
    reason_from: ReconcilerError::category
    type: Warning
    action: Reconcile
  - function: stackable_operator::logging::k8s_events::publish_controller_error_as_k8s_event
    arguments: [recorder, "..."]
    reason_from: ReconcilerError::category
    type: Warning
    action: Reconcile
