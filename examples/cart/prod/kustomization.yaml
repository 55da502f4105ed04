resources: [../base]
replicas:
  - {name: cart, count: 2}
