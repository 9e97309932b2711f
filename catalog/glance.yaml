# yaml-language-server: $schema=../generated/catalog.schema.json
version: 1
name: glance
controller: glance-controller
kind: Glance
description: >-
  Glance is OpenStack's image service. Its operator records each lifecycle transition as an event.
  Programs read conditions, which say what is true now; people and alerts read events, which say
  what happened and when.
links:
  Reconciler architecture: ../../docs-src/glance-controller.md#reconciler-architecture
  The GlanceBackend CRD: ../../docs-src/glance-controller.md#the-glancebackend-crd
  The upgrade flow: ../../docs-src/glance-controller.md#the-upgrade-flow
silent:
  GlanceBackend: >-
    To learn the state of a backend, read its conditions `CredentialsReady`, `ConfigProjected` and `Ready`.
params:
  error: {type: error, description: What went wrong}

groups:
  - name: Backends
    step: reconcileBackends
    action: ProjectBackends
    source: {function: reconcile_backends, file: src/steps/backends.rs}
    events:
      - reason: GlanceBackendSkipped
        type: Warning
        trigger: >-
          The Secret with a backend's credentials is missing or cannot be read, or a value bound for
          its store section contains a control character. The remaining backends are projected as usual.
        when: a backend is unusable
        message: "Skipping backend {backend}: {error}"
        params:
          backend: {example: garage-a, description: The name of the GlanceBackend}

  - name: Configuration
    step: reconcileConfig
    action: RenderConfig
    source: {function: reconcile_config, file: src/steps/config.rs}
    notes:
      - >-
        The event follows the message of `ExtraConfigHealthy=False` (reason `OwnedKeysOverridden`).
        It fires when the condition turns False and again each time the set of keys changes, but not
        on a poll that finds the same keys. Removing the overrides turns the condition True
        (`NoOwnedKeysOverridden`) without an event. `Ready` does not depend on this condition.
    events:
      - reason: ExtraConfigOwnedKeyOverride
        type: Warning
        trigger: "`spec.extraConfig` sets keys that belong to the operator"
        when: extraConfig sets owned keys
        gate: once for each set of keys
        condition: ExtraConfigHealthy
        message: "spec.extraConfig overrides operator-owned keys: {keys}"
        params:
          keys:
            example: "[DEFAULT] enabled_backends (must agree with the projected backends Secret)"
            description: Each key, and why the operator owns it

  - use: shared/database-sync.yaml
    step: reconcileDatabase
    source: {function: reconcile_database, file: src/steps/database.rs}
    notes:
      - >-
        The shared group also has `SchemaDriftDetected`, a Warning. Glance
        [never emits it](#reasons-that-never-fire).
    except:
      SchemaDriftDetected: Glance runs a single `glance-manage db sync`, and no schema check after it.

  - name: DB Purge
    description: The CronJob `{name}-db-purge` removes image and task rows that were soft-deleted.
    step: reconcileDBPurge
    action: PurgeDatabase
    source: {function: reconcile_db_purge, file: src/steps/db_purge.rs}
    notes:
      - >-
        A purge that succeeds sets `DBPurgeReady` to True and has no event. Every Glance has the
        CronJob, whether or not it sets `spec.dbPurge`.
      - >-
        `spec.dbPurge.suspend` pauses the CronJob. That has no event either: `DBPurgeReady` stays
        True, with the reason `DBPurgeSuspended`.
    events:
      - reason: DBPurgeJobFailed
        type: Warning
        trigger: The most recent finished Job of the CronJob `{name}-db-purge` failed
        when: the latest purge failed
        condition: DBPurgeReady
        message: "Database purge Job {job} failed; inspect its pod logs — the soft-deleted image and task rows keep accumulating until a run succeeds"
        params:
          job: {description: The name of the Job}

      - reason: DBPurgeMetricEmissionDeferred
        type: Warning
        trigger: >-
          Patching the annotation that holds the last seen Job UID failed, which delays the
          `db_purge` metric by one reconcile
        when: Job UID patch fails
        message: "Patching last-observed db-purge Job UID failed; metric emission deferred to the next reconcile: {error}"

  - use: shared/upgrade.yaml
    step: reconcileDatabase
    source: {file: src/steps/upgrade.rs}
    override:
      DeploymentRolloutComplete:
        step: reconcileDeployment
        source: {function: reconcile_deployment, file: src/steps/deployment.rs}
      VersionParseError: {source: {function: reconcile_database, file: src/steps/database.rs}}
      ExpandFailed: {params: {job: {example: glance-db-expand}}}
      MigrateFailed: {params: {job: {example: glance-db-migrate}}}
      ContractFailed: {params: {job: {example: glance-db-contract}}}

  - name: Finalization
    step: reconcileDelete
    action: Finalize
    source: {function: reconcile_delete, file: src/steps/delete.rs}
    notes:
      - >-
        `FinalizingDatabase` fires only if MariaDB objects are still live. A Glance that brings its own
        database never has any, and later polls do not repeat the event.
    events:
      - reason: FinalizingDatabase
        type: Normal
        trigger: Deletion begins while a MariaDB Database, User or Grant still exists
        when: MariaDB objects are live
        gate: only while they are live
        message: Cleaning up MariaDB Database, User, and Grant before removing Glance

      - reason: DatabaseFinalized
        type: Normal
        trigger: The MariaDB objects have been marked for deletion, and the finalizer is released
        when: cleanup is done
        message: MariaDB Database, User, and Grant marked for deletion; releasing finalizer

      - reason: RemoteChildrenAbandoned
        type: Warning
        trigger: >-
          Deletion begins, but the object's target cluster is not registered any more. The finalizer
          is released, and everything on that cluster is left as it is.
        when: the target cluster is gone
        message: Target cluster is no longer registered; releasing the finalizer without deleting the MariaDB Database, User, and Grant on it

flow:
  entry: GlanceReconciler.Reconcile()
  steps:
    - name: reconcileDelete
      when: deletionTimestamp is set
    - name: reconcileBackends
    - name: reconcileConfig
      silent: [the overrides are removed]
    - name: reconcileDatabase
      silent: [a Job is running]
    - name: reconcileDeployment
    - name: reconcileDBPurge
      silent: [the purge succeeded or is suspended]

queries:
  - {title: Watch for failed database syncs, reason: DBSyncFailed}
  - {title: Watch for upgrades that skip a release, reason: UpgradePathInvalid}
  - {title: Watch for skipped backends, reason: GlanceBackendSkipped}

alerts:
  - name: GlanceDBSyncFailed
    reasons: [DBSyncFailed]
    severity: critical
    summary: The db-sync Job of a Glance failed
    description: The database schema is not up to date. Read the logs of the db-sync Job.
    runbook:
      impact: A new Glance does not start until its schema is synced.
      diagnosis: Read the Job's logs with `kubectl logs job/NAME-db-sync`, and check that the database is reachable.
      mitigation: Mend the cause, then delete the failed Job so that the controller creates it again.

  - name: GlanceDBPurgeFailed
    reasons: [DBPurgeJobFailed]
    severity: warning
    summary: The database purge of a Glance failed
    description: Soft-deleted rows pile up until a purge succeeds. Read the logs of the purge Job.
    runbook:
      impact: The service keeps working, but its image and task tables grow.
      diagnosis: The event names the Job. Read its logs with `kubectl logs job/JOB`.
      mitigation: Mend the cause and wait for the next scheduled run.

  - name: GlanceUpgradePhaseFailed
    reasons: [ExpandFailed, MigrateFailed, ContractFailed]
    severity: critical
    summary: A phase of a Glance upgrade failed
    description: The upgrade has stopped. Read the logs of that phase's Job, and consider aborting the upgrade.
    runbook:
      impact: The upgrade stays in its phase, with the schema between two releases.
      diagnosis: The event names the Job. Read its logs with `kubectl logs job/JOB`.
      mitigation: >-
        Mend the cause and delete the failed Job to run the phase again. To abort, set
        `spec.openStackRelease` and the image back to the installed release.
