# yaml-language-server: $schema=../../generated/shared-group.schema.json
version: 1
name: Database Sync
description: >-
  A Job brings the database schema up to date before the service starts. The Glance, Keystone,
  Placement and Barbican operators share these events.
action: SyncDatabase
params:
  error: {type: error}

events:
  - reason: DatabaseSynced
    type: Normal
    trigger: The db-sync Job succeeded
    when: db-sync succeeds
    message: Database schema is up to date

  - reason: DBSyncFailed
    type: Warning
    trigger: The db-sync Job failed
    when: db-sync fails
    message: "db_sync job failed: {error}"

  - reason: SchemaDriftDetected
    type: Warning
    trigger: The schema-check Job failed
    when: schema check fails
    message: "schema-check job failed: {error}"

  - reason: DBSyncMetricEmissionDeferred
    type: Warning
    trigger: >-
      Patching the annotation that holds the last seen Job UID failed, which delays the `db_sync`
      metric by one reconcile
    when: Job UID patch fails
    message: "Patching last-observed db-sync Job UID failed; metric emission deferred to the next reconcile: {error}"
