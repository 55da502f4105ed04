namespace: shop
resources: [deployment.yaml]
configMapGenerator:
  - name: cart
    literals: [LOG_LEVEL=info]
