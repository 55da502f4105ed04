resources: [../base]
configMapGenerator:
  - name: cart
    namespace: shop
    behavior: merge
    literals: [LOG_LEVEL=debug]
