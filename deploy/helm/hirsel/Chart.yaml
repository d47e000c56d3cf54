apiVersion: v2
name: hirsel
description: A multiplayer sheep-herding arena, with shards and gateways that scale
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.25.0-0"
