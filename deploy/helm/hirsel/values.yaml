image:
  # Build deploy/container/Dockerfile, and push it where your cluster can pull it.
  repository: hirsel
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret of your own, with the cluster's secret under the key "secret". If this is empty the
# chart makes one and keeps it across upgrades, which tools that only render the chart cannot do.
# A key "join-code" in it gives the join code, which as a setting would show in the pod's arguments.
existingSecret: ""

# Each role's `settings` are its flags, without the dashes. A list repeats its flag.
lead:
  # With 2, one leads and the other stands by, each on its own node and volume.
  replicas: 1
  # Has even one lead use the Lease through which two agree. It is the step between 1 and 2.
  lease: false
  settings:
    house-dogs: 12
    log-format: json
  # The text of a valley of your own: --set-file lead.valleyFile=mine.ini
  valleyFile: ""
  # A PersistentVolumeClaim of your own, to which the lead writes backups on a schedule. Two leads
  # need one that is ReadWriteMany.
  backupClaim: ""
  storage:
    # Keep this above the setting data-cap, which is 2000 MB unless changed.
    size: 4Gi
    className: ""
  # There is no limit on CPU, since one throttled shard holds up every tick.
  resources:
    requests: {cpu: 500m, memory: 256Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  # A podAntiAffinity here, even an empty one, replaces the rule that keeps two leads apart.
  affinity: {}

shard:
  # Beside the lead, which is a shard too.
  replicas: 2
  # Above `replicas`, an autoscaler adds pods to keep their mean CPU at targetCpu.
  maxReplicas: 0
  targetCpu: 400m
  settings:
    log-format: json
  resources:
    requests: {cpu: 500m, memory: 128Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

gateway:
  replicas: 2
  # As for shards.
  maxReplicas: 0
  targetCpu: 500m
  # Gives each gateway a key of its own in place of the secret, with which it could pose as a shard
  # or an operator.
  ownKey: false
  settings:
    log-format: json
    # List your ingress controller's addresses, or all players count as coming from there.
    trusted-proxy: []
  resources:
    requests: {cpu: 500m, memory: 256Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# For several valleys under one name, install a release for each in one namespace, and give all of
# them this list of their names. Each is served at /NAME/. The first also runs the lobby, at /.
valleys: []
lobby:
  # It also takes the gateways' trusted-proxy and log-format.
  settings: {}
  resources:
    requests: {cpu: 50m, memory: 64Mi}

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  # Setting a host makes an Ingress.
  host: ""
  className: ""
  # The Secret that holds the host's certificate.
  tlsSecret: ""
  # With GKE's own Ingress: the static IP address that you reserved for it.
  gkeAddress: ""
  annotations: {}

networkPolicy:
  enabled: true
  # NetworkPolicy peers that may reach the players' port. Empty means anybody.
  playersFrom: []
  # Peers that may read /metrics. Empty means nobody.
  metricsFrom: []
  # Leads on a Lease may dial these, to reach the API server: `kubectl get endpointslice kubernetes`
  apiPorts: [443, 6443]
