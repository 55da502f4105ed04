# For compose.yaml.
platen:
  api-token: ${PLATEN_TOKEN}
  public-url: http://localhost:8080
  pipelines:
    shop:
      source: {url: "http://gitea:3000/acme/config.git", token: "${GITEA_TOKEN}"}
      target: {url: "http://gitea:3000/acme/rendered.git", token: "${GITEA_TOKEN}"}
      forge: {type: gitea, token: "${GITEA_TOKEN}"}
      webhook-secret: ${WEBHOOK_SECRET}
