// A Deployment and the Service in front of it.
function(name, image, replicas) {
  local labels = { app: name },

  deployment: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: name },
    spec: {
      replicas: replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels: labels },
        spec: { containers: [{ name: name, image: image, envFrom: [{ configMapRef: { name: name } }] }] },
      },
    },
  },
  service: {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: name },
    spec: { selector: labels, ports: [{ port: 80, targetPort: 8080 }] },
  },
}
