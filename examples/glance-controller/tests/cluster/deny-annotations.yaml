# Makes the patch of a last-seen Job UID fail, in the namespace `deferred`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: frozen
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [glance.example.org], apiVersions: ["*"], operations: [UPDATE], resources: [glances]}
  validations:
    - expression: "object.metadata.namespace != 'deferred' || object.metadata.?annotations == oldObject.metadata.?annotations"
      message: annotations are frozen
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: frozen
spec:
  policyName: frozen
  validationActions: [Deny]
