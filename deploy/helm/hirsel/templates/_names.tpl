{{/* Short enough for a role, and for the hash that a StatefulSet adds to make a label. */}}
{{- define "hirsel.name" -}}
{{- $name := contains "hirsel" .Release.Name | ternary .Release.Name (print .Release.Name "-hirsel") -}}
{{- $name | trunc 44 | trimSuffix "-" -}}
{{- end -}}

{{- define "hirsel.secret" -}}
{{- .Values.existingSecret | default (include "hirsel.name" .) -}}
{{- end -}}

{{/* This and the rest take the chart's context with a role added: (merge (dict "role" "lead") .) */}}
{{- define "hirsel.selector" -}}
app.kubernetes.io/name: hirsel
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- with .role }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{- define "hirsel.metadata" -}}
name: {{ include "hirsel.name" . }}{{ with .role }}-{{ . }}{{ end }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "hirsel.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}
