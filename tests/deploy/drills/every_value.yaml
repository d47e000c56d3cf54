# Takes every branch of the chart that its defaults do not.
image: {tag: "1", pullSecrets: [registry]}
existingSecret: mine
lead:
  replicas: 2
  valleyFile: "[valley]\r\n  name = \"mine\"\n"
  backupClaim: backups
  storage: {className: fast}
  podAnnotations: {example.org/note: "yes"}
  nodeSelector: {disk: fast}
  tolerations: [{key: games, operator: Exists}]
shard:
  replicas: 0
  maxReplicas: 4
  settings: {log-format: null}
gateway: {maxReplicas: 4, ownKey: true}
service: {type: LoadBalancer, annotations: {example.org/note: "yes"}}
ingress: {host: valley.example.org, className: public, tlsSecret: tls, annotations: {example.org/note: "yes"}}
networkPolicy:
  playersFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
