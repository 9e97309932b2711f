# Printed by `glance-controller --print-crds`. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: glances.glance.example.org
spec:
  group: glance.example.org
  names:
    kind: Glance
    plural: glances
    singular: glance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.installedRelease
      name: Release
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Auto-generated derived type for GlanceSpec via `CustomResource`
        properties:
          spec:
            description: OpenStack's image service.
            properties:
              database:
                properties:
                  mariaDb:
                    description: >-
                      A MariaDB to create the Database, User and Grant in. Without it, you bring your
                      own database.
                    nullable: true
                    type: string
                  secretName:
                    description: >-
                      A Secret with the keys connection (the database's URL) and, for a MariaDB,
                      password.
                    type: string
                required:
                - secretName
                type: object
              dbPurge:
                default:
                  schedule: null
                  suspend: false
                properties:
                  schedule:
                    description: "A cron schedule. Default: daily."
                    nullable: true
                    type: string
                  suspend:
                    default: false
                    type: boolean
                type: object
              extraConfig:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                default: {}
                description: More options for glance-api.conf, by section.
                type: object
              image:
                description: The image of that release.
                type: string
              openStackRelease:
                description: The release to run, as YYYY.N. Raise it together with the image to upgrade.
                type: string
              replicas:
                description: "Default: 1."
                format: int32
                nullable: true
                type: integer
              targetCluster:
                description: >-
                  The Secret in this namespace that registers the cluster that the database
                  objects are on.
                nullable: true
                type: string
            required:
            - database
            - image
            - openStackRelease
            type: object
          status:
            nullable: true
            properties:
              conditions:
                default: []
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              installedImage:
                description: The image that the schema was last synced with.
                nullable: true
                type: string
              installedRelease:
                description: The release that the database schema is at.
                nullable: true
                type: string
              upgrade:
                description: The upgrade that is under way.
                nullable: true
                properties:
                  from:
                    type: string
                  phase:
                    enum:
                    - Expanding
                    - Migrating
                    - RollingUpdate
                    - Contracting
                    type: string
                  to:
                    type: string
                required:
                - from
                - phase
                - to
                type: object
            type: object
        required:
        - spec
        title: Glance
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: glancebackends.glance.example.org
spec:
  group: glance.example.org
  names:
    kind: GlanceBackend
    plural: glancebackends
    singular: glancebackend
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Auto-generated derived type for GlanceBackendSpec via `CustomResource`
        properties:
          spec:
            description: An S3 store for one Glance's images.
            properties:
              bucket:
                type: string
              credentialsSecretName:
                description: A Secret with the keys accessKey and secretKey.
                type: string
              glance:
                description: The Glance in this namespace that uses the store.
                type: string
              host:
                type: string
            required:
            - bucket
            - credentialsSecretName
            - glance
            - host
            type: object
          status:
            nullable: true
            properties:
              conditions:
                default: []
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
            type: object
        required:
        - spec
        title: GlanceBackend
        type: object
    served: true
    storage: true
    subresources:
      status: {}
