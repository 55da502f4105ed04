apiVersion: v2
name: common
type: library
version: 1.0.0
