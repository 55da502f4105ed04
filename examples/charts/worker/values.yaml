image: registry.example.com/worker:1.2.0
replicas: 1
queue: default
logLevel: info
