apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - {name: common, version: 1.x, repository: "file://../common"}
