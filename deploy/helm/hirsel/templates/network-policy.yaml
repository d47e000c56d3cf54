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
{{- end }}
