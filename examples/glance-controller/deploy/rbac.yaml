apiVersion: v1
kind: Namespace
metadata:
  name: glance-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: glance-controller
  namespace: glance-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: glance-controller
rules:
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  - apiGroups: [glance.example.org]
    resources: [glances]
    verbs: [get, list, watch, patch]
  - apiGroups: [glance.example.org]
    resources: [glancebackends]
    verbs: [list, watch]
  - apiGroups: [glance.example.org]
    resources: [glances/status, glancebackends/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch, create, patch]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [list, watch, create, patch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [k8s.mariadb.com]
    resources: [databases, users, grants]
    verbs: [get, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: glance-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: glance-controller
subjects:
  - kind: ServiceAccount
    name: glance-controller
    namespace: glance-system
