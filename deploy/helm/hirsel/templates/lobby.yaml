{{- if include "hirsel.hasLobby" . -}}
{{- $lobby := merge (dict "role" "lobby") . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "hirsel.metadata" $lobby | nindent 2 }}
spec:
  # It counts the visitors whom it has just sent to a valley, which two could not do together.
  replicas: 1
  selector:
    matchLabels:
      {{- include "hirsel.selector" $lobby | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "hirsel.selector" $lobby | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7402"
    spec:
      automountServiceAccountToken: false
      {{- include "hirsel.podSettings" . | nindent 6 }}
      containers:
        - name: lobby
          {{- include "hirsel.container" $lobby | nindent 10 }}
          args:
            - lobby
            - --listen=0.0.0.0:8080
            - --monitor=0.0.0.0:7402
            {{- range .Values.valleys }}
            - --valleys={{ . }}=http://{{ include "hirsel.nameOf" . }}-gateway:{{ $.Values.service.port }}/
            {{- end }}
            {{- include "hirsel.trustGke" . | nindent 12 }}
            {{- $settings := merge (dict) (dig "settings" dict (.Values.lobby | default dict)) (pick .Values.gateway.settings "trusted-proxy" "log-format") }}
            {{- include "hirsel.flags" $settings | trim | nindent 12 }}
          ports:
            - {name: players, containerPort: 8080}
            - {name: monitor, containerPort: 7402}
          livenessProbe:
            httpGet: {path: /healthz, port: monitor}
          readinessProbe:
            httpGet: {path: /readyz, port: monitor}
            periodSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  {{- include "hirsel.metadata" $lobby | nindent 2 }}
  {{- if .Values.ingress.gkeAddress }}
  annotations: {cloud.google.com/neg: '{"ingress": true}'}
  {{- end }}
spec:
  selector:
    {{- include "hirsel.selector" $lobby | nindent 4 }}
  ports:
    - {name: players, port: {{ .Values.service.port }}, targetPort: players}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "hirsel.metadata" $lobby | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "hirsel.selector" $lobby | nindent 6 }}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 8080}]
      to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: hirsel, app.kubernetes.io/component: gateway}
{{- end }}
{{- end }}
