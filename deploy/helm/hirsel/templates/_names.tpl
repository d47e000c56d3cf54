{{/* Short enough for a role, and for the hash that a StatefulSet adds to make a label. */}}
{{- define "hirsel.nameOf" -}}
{{- contains "hirsel" . | ternary . (print . "-hirsel") | trunc 44 | trimSuffix "-" -}}
{{- end -}}

{{- define "hirsel.name" -}}
{{- include "hirsel.nameOf" .Release.Name -}}
{{- end -}}

{{/* Of several valleys, the first one's release has the lobby and the Ingress. */}}
{{- define "hirsel.hasLobby" -}}
{{- with .Values.valleys -}}
{{- if not (has $.Release.Name .) -}}
{{- fail (printf "valleys must list this release, %s" $.Release.Name) -}}
{{- end -}}
{{- if eq (first .) $.Release.Name }}true{{ end -}}
{{- end -}}
{{- end -}}

{{- define "hirsel.secret" -}}
{{- .Values.existingSecret | default (include "hirsel.name" .) -}}
{{- end -}}

{{/* `helm upgrade --reuse-values` leaves out the defaults of values that are newer than the release. */}}
{{- define "hirsel.leads" -}}
{{- .Values.lead.replicas | default 1 -}}
{{- end -}}

{{/* The Lease's name, or nothing if the lead runs alone. */}}
{{- define "hirsel.lease" -}}
{{- if or .Values.lead.lease (eq (include "hirsel.leads" .) "2") -}}
{{- include "hirsel.name" . }}-lead
{{- end -}}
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

{{- define "hirsel.autoscaled" -}}
{{- $own := index .Values .role -}}
{{- if gt (int $own.maxReplicas) (int $own.replicas) }}true{{ end -}}
{{- end -}}

{{/* An upgrade leaves an autoscaler's count alone. To just leave it out would at first mean 1. */}}
{{- define "hirsel.replicas" -}}
{{- if include "hirsel.autoscaled" . -}}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace (print (include "hirsel.name" .) "-" .role) -}}
replicas: {{ max 1 .spec.replicas }}
{{- end -}}
{{- else -}}
replicas: {{ (index .Values .role).replicas }}
{{- end -}}
{{- end -}}
