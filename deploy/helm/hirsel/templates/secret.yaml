{{- if not .Values.existingSecret -}}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (include "hirsel.name" .) -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "hirsel.metadata" . | nindent 2 }}
data:
  secret: {{ dig "data" "secret" (randAlphaNum 48 | b64enc) $kept | quote }}
{{- end }}
