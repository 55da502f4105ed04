apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  name: invoices
  namespace: shop
spec:
  catalog: acme
  name: worker
  version: 1.2.0
  namespace: shop
  kubeConfig: {inCluster: true}
  userConfig:
    configMap: {name: invoices-user-values, namespace: shop}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: invoices-user-values
  namespace: shop
data:
  values: |
    queue: invoices
    replicas: 3
