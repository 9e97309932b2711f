# yaml-language-server: $schema=../../generated/shared-group.schema.json
version: 1
name: Upgrade
description: >-
  Raising `spec.openStackRelease` together with the image starts an upgrade, which passes through
  the phases Expanding, Migrating, RollingUpdate and Contracting. Sibling operators share these events.
notes:
  - >-
    A release is written `YYYY.N`, where N is 1 or 2. An upgrade moves by exactly one release:
    from `Y.1` to `Y.2`, or from `Y.2` to `Y+1.1`.
action: Upgrade
params:
  from: {example: 2025.2, description: The installed release}
  to: {example: 2026.1, description: The target release}
  job: {description: The name of the Job}
  error: {type: error}

events:
  - reason: UpgradeInitiated
    type: Normal
    trigger: The spec names the next release, and the upgrade begins
    when: &progress the upgrade moves on
    message: "Upgrade initiated: {from} → {to}"

  - reason: ExpandComplete
    type: Normal
    trigger: The expand Job succeeded
    when: *progress
    message: "Expand phase complete: {from} → {to}"

  - reason: MigrateComplete
    type: Normal
    trigger: The migrate Job succeeded
    when: *progress
    message: "Migrate phase complete: {from} → {to}"

  - reason: DeploymentRolloutComplete
    type: Normal
    trigger: During an upgrade the Deployment finished its rollout, so the phase becomes Contracting
    when: upgrade rollout finishes
    message: "Deployment rollout complete during upgrade {from} → {to}"

  - reason: UpgradeComplete
    type: Normal
    trigger: The contract Job succeeded
    when: *progress
    message: "Upgrade complete: {from} → {to}"

  - reason: UpgradeAborted
    type: Normal
    trigger: During an upgrade `spec.openStackRelease` was set back to the installed release
    when: the release is set back
    message: "Upgrade {from} → {to} aborted: spec release reverted to installed release {from}"

  - reason: VersionParseError
    type: Warning
    trigger: The target release or the installed one does not have the form `YYYY.N`
    when: &rejected the release is rejected
    params:
      release: {example: latest, description: The text that is not a release}
    variants:
      target: {message: 'Failed to parse target release "{release}": {error}'}
      installed: {message: 'Failed to parse installed release "{release}": {error}'}

  - reason: DowngradeNotSupported
    type: Warning
    trigger: The target release is older than the installed one
    when: *rejected
    message: "Downgrade from {from} to {to} is not supported"
    params:
      from: {example: 2026.1}
      to: {example: 2025.2}

  - reason: UpgradePathInvalid
    type: Warning
    trigger: The target is more than one release ahead of the installed one
    when: *rejected
    message: "Upgrade from {from} to {to} is not sequential"
    params:
      from: {example: 2024.2}

  - reason: UpgradeTargetChanged
    type: Warning
    trigger: During an upgrade the spec names a release that is neither the installed one nor the target
    when: *rejected
    message: "Spec release changed to {requested} during active upgrade {from} → {to}"
    params:
      requested: {example: 2026.2, description: The release that the spec names now}

  - reason: ExpandFailed
    type: Warning
    trigger: The expand Job failed and will not be retried
    when: &failed an upgrade Job fails
    message: "Expand job {job} failed: {error}"

  - reason: MigrateFailed
    type: Warning
    trigger: The migrate Job failed and will not be retried
    when: *failed
    message: "Migrate job {job} failed: {error}"

  - reason: ContractFailed
    type: Warning
    trigger: The contract Job failed and will not be retried
    when: *failed
    message: "Contract job {job} failed: {error}"
