apiVersion: apps/v1
kind: Deployment
metadata: {name: voucher-operator, namespace: vouchers}
spec:
  selector:
    matchLabels: {app: voucher-operator}
  template:
    metadata:
      labels: {app: voucher-operator}
    spec:
      serviceAccountName: voucher-operator
      containers:
        - {name: operator, image: registry.example.com/voucher-operator}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vouchers.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Voucher, plural: vouchers}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: voucher-operator}
rules:
  - {apiGroups: [example.com], resources: [vouchers], verbs: [get, list, watch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: voucher-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: voucher-operator}
subjects:
  - {kind: ServiceAccount, name: voucher-operator, namespace: vouchers}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: voucher-operator, namespace: vouchers}
---
apiVersion: v1
kind: Namespace
metadata: {name: vouchers}
