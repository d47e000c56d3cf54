{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "hirsel.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "hirsel.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 7400}]
      from:
        - podSelector:
            matchLabels:
              {{- include "hirsel.selector" . | nindent 14 }}
    - ports: [{port: 8080}]
      from: {{ toJson .Values.networkPolicy.playersFrom }}
    {{- if .Values.valleys }}
    - ports: [{port: 8080}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: hirsel, app.kubernetes.io/component: lobby}
    {{- end }}
    {{- with .Values.networkPolicy.metricsFrom }}
    - ports: [{port: 7402}]
      from: {{ toJson . }}
    {{- end }}
  egress:
    - ports: [{port: 7400}]
      to:
        - podSelector:
            matchLabels:
              {{- include "hirsel.selector" . | nindent 14 }}
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
{{- if include "hirsel.lease" . }}
{{- $lead := merge (dict "role" "lead") . }}
---
# A command that is run in one lead's pod may have to ask the other.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "hirsel.metadata" $lead | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "hirsel.selector" $lead | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 7401}]
      from:
        - podSelector:
            matchLabels:
              {{- include "hirsel.selector" $lead | nindent 14 }}
  egress:
    - ports: [{port: 7401}]
      to:
        - podSelector:
            matchLabels:
              {{- include "hirsel.selector" $lead | nindent 14 }}
    - ports:
        {{- range .Values.networkPolicy.apiPorts | default (list 443 6443) }}
        - port: {{ . }}
        {{- end }}
{{- end }}
{{- end }}
