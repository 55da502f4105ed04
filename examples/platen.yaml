version: 1

environments:
  staging: {branch: env/staging, kubeVersion: 1.33.0}
  prod: {branch: env/prod, kubeVersion: 1.33.0}

apps:
  # A Helm chart with a file:// dependency, and a values file for each environment.
  - name: shop
    namespace: shop
    source:
      path: charts/shop
      helm:
        valueFiles: ["/envs/${PLATEN_ENV}/shop.yaml"]

  # Kustomize overlays on a shared base.
  - name: cart
    namespace: shop
    source:
      path: cart/${PLATEN_ENV}

  # Plain manifests, for prod alone, published as one file.
  - name: policies
    namespace: shop
    environments: [prod]
    layout: single
    source:
      path: policies
