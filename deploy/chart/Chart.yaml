apiVersion: v2
name: platen
description: Renders a configuration repo into plain manifests, and commits them for Argo CD
version: 0.1.0
appVersion: 0.1.0
