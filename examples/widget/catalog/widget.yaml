# yaml-language-server: $schema=../../../generated/catalog.schema.json
version: 1
controller: widget-controller
kind: Widget
groups:
  - name: Lifecycle
    events:
      - reason: WidgetReady
        type: Normal
        trigger: Every replica is serving
        message: "Widget {name} is ready"

      - reason: RolloutFailed
        type: Warning
        trigger: The Deployment passed its progress deadline
        message: "Rollout failed after {attempts} attempts: {error}"
        params:
          attempts: {type: int, example: 3}
          error: {type: error}

      - reason: DeadlineExceeded
        type: Warning
        trigger: The Deployment passed its progress deadline
        message: Deadline exceeded
        deprecated: {since: "1.4", replaced_by: RolloutFailed}
