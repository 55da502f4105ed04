apiVersion: v2
name: worker
version: 1.2.0
