apiVersion: application.giantswarm.io/v1alpha1
kind: Catalog
metadata:
  name: acme
  namespace: default
spec:
  title: Acme
  description: The company's charts
  logoURL: ""
  repositories:
    - {type: oci, URL: "oci://registry.example.com/charts/"}
  config:
    configMap: {name: acme-defaults, namespace: default}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: acme-defaults
  namespace: default
data:
  values: |
    logLevel: warn
    replicas: 2
