{{- with .Values.ingress }}
{{- if and .host (or (not $.Values.valleys) (include "hirsel.hasLobby" $)) -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "hirsel.metadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ quote .tlsSecret }}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          {{- range $.Values.valleys }}
          - path: /{{ . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "hirsel.nameOf" . }}-gateway
                port: {name: players}
          {{- end }}
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "hirsel.name" $ }}-{{ empty $.Values.valleys | ternary "gateway" "lobby" }}
                port: {name: players}
{{- end }}
{{- end }}
