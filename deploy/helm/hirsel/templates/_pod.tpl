{{/* Flags, because a misspelt one is refused, and a misspelt variable only warned of. */}}
{{- define "hirsel.flags" -}}
{{- range $name, $given := . }}
{{- range kindIs "slice" $given | ternary $given (list $given) }}
- {{ printf "--%s=%s" $name (kindIs "string" . | ternary . (toJson .)) | quote }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "hirsel.container" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{ toJson (index .Values .role | default dict).resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{- define "hirsel.podSettings" -}}
# They would add variables named HIRSEL_..., which is where settings are read from.
enableServiceLinks: false
# A process gives up on its own drain after 30 s.
terminationGracePeriodSeconds: 40
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end -}}

{{- define "hirsel.trustGke" -}}
{{- with .Values.ingress.gkeAddress -}}
# Google's proxies connect from these two, and name the balancer after the player.
- --trusted-proxy=35.191.0.0/16
- --trusted-proxy=130.211.0.0/22
- {{ print "--trusted-proxy=" . | quote }}
{{- end }}
{{- end -}}

{{- define "hirsel.apart" -}}
podAntiAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    - topologyKey: kubernetes.io/hostname
      labelSelector:
        matchLabels:
          {{- include "hirsel.selector" . | nindent 10 }}
{{- end -}}

{{/* The selector and pod of any role. */}}
{{- define "hirsel.pods" -}}
{{- $own := index .Values .role -}}
{{- $lead := eq .role "lead" -}}
{{- $gateway := eq .role "gateway" -}}
{{- $lease := include "hirsel.lease" . -}}
{{- $candidate := and $lead $lease -}}
{{- $affinity := $own.affinity -}}
{{- if and $candidate (not (hasKey $affinity "podAntiAffinity")) -}}
{{- $affinity = merge (include "hirsel.apart" . | fromYaml) $affinity -}}
{{- end -}}
selector:
  matchLabels:
    {{- include "hirsel.selector" . | nindent 4 }}
template:
  metadata:
    labels:
      {{- include "hirsel.selector" . | nindent 6 }}
    annotations:
      prometheus.io/scrape: "true"
      prometheus.io/port: "7402"
      {{- with $own.valleyFile }}
      checksum/valley: {{ sha256sum . | quote }}
      {{- end }}
      {{- with $own.podAnnotations }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
  spec:
    {{- if $candidate }}
    serviceAccountName: {{ $lease }}
    {{- else }}
    automountServiceAccountToken: false
    {{- end }}
    {{- include "hirsel.podSettings" . | nindent 4 }}
    nodeSelector: {{ toJson $own.nodeSelector }}
    tolerations: {{ toJson $own.tolerations }}
    affinity: {{ toJson $affinity }}
    {{- if $gateway }}
    topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            {{- include "hirsel.selector" . | nindent 12 }}
    {{- end }}
    {{- if $own.ownKey }}
    initContainers:
      - name: key
        {{- include "hirsel.container" . | nindent 8 }}
        args: [gateway-key, /etc/hirsel/key/gateway.key, --secret-file=/etc/hirsel/cluster/secret]
        volumeMounts:
          - {name: secret, mountPath: /etc/hirsel/cluster, readOnly: true}
          - {name: key, mountPath: /etc/hirsel/key}
    {{- end }}
    containers:
      - name: {{ .role }}
        {{- include "hirsel.container" . | nindent 8 }}
        args:
          {{- if $gateway }}
          - gateway
          - --listen=0.0.0.0:8080
          {{- include "hirsel.trustGke" . | nindent 10 }}
          {{- if .Values.valleys }}
          - --path=/{{ .Release.Name }}
          - --lobby=../
          {{- end }}
          {{- else }}
          - shard
          - --cluster=$(POD_IP):7400
          {{- end }}
          {{- if $lead }}
          - --lead
          - --data=/var/lib/hirsel
          {{- else if $lease }}
          - --join={{ $lease }}-0:7400,{{ $lease }}-1:7400
          {{- else }}
          - --join={{ include "hirsel.name" . }}-lead:7400
          {{- end }}
          {{- if $candidate }}
          - --lease={{ $lease }}
          - --admin=0.0.0.0:7401
          {{- end }}
          {{- if $own.valleyFile }}
          - --valley=/etc/hirsel/valley/valley.ini
          {{- end }}
          {{- if $own.backupClaim }}
          - --backup-to=/var/backups/hirsel
          {{- end }}
          - --monitor=$(POD_IP):7402
          {{- include "hirsel.flags" $own.settings | trim | nindent 10 }}
        env:
          - name: POD_IP
            valueFrom:
              fieldRef: {fieldPath: status.podIP}
          {{- if $own.ownKey }}
          - name: HIRSEL_GATEWAY_KEY_FILE
            value: /etc/hirsel/key/gateway.key
          {{- else }}
          # A variable, so that commands run with kubectl exec find it too.
          - name: HIRSEL_SECRET_FILE
            value: /etc/hirsel/cluster/secret
          {{- end }}
          {{- if $candidate }}
          - name: HIRSEL_ADMIN
            value: 127.0.0.1:7401,{{ $lease }}-0:7401,{{ $lease }}-1:7401
          {{- end }}
          {{- if and $lead .Values.existingSecret }}
          - name: HIRSEL_JOIN_CODE
            valueFrom:
              secretKeyRef: {name: {{ quote .Values.existingSecret }}, key: join-code, optional: true}
          {{- end }}
        ports:
          - {name: monitor, containerPort: 7402}
          {{- if $gateway }}
          - {name: players, containerPort: 8080}
          {{- else }}
          - {name: cluster, containerPort: 7400}
          {{- end }}
        startupProbe:
          httpGet: {path: /healthz, port: monitor}
          periodSeconds: 1
          failureThreshold: 120
        livenessProbe:
          httpGet: {path: /healthz, port: monitor}
          periodSeconds: {{ ternary 3 10 $lead }}
          timeoutSeconds: 3
        readinessProbe:
          httpGet: {path: /readyz, port: monitor}
          periodSeconds: 2
          timeoutSeconds: 2
        {{- if $gateway }}
        # Its players must not be sent away before the Service has stopped sending them back.
        lifecycle:
          preStop:
            exec: {command: [sleep, "5"]}
        {{- end }}
        volumeMounts:
          {{- if $own.ownKey }}
          - {name: key, mountPath: /etc/hirsel/key, readOnly: true}
          {{- else }}
          - {name: secret, mountPath: /etc/hirsel/cluster, readOnly: true}
          {{- end }}
          {{- if $lead }}
          - {name: data, mountPath: /var/lib/hirsel}
          - {name: scratch, mountPath: /tmp}
          {{- end }}
          {{- if $own.valleyFile }}
          - {name: valley, mountPath: /etc/hirsel/valley, readOnly: true}
          {{- end }}
          {{- if $own.backupClaim }}
          - {name: backups, mountPath: /var/backups/hirsel}
          {{- end }}
    volumes:
      {{- with $own.backupClaim }}
      - name: backups
        persistentVolumeClaim: {claimName: {{ quote . }}}
      {{- end }}
      - name: secret
        secret:
          secretName: {{ include "hirsel.secret" . | quote }}
          defaultMode: 288 # 0440
      {{- if $own.ownKey }}
      - name: key
        emptyDir: {medium: Memory, sizeLimit: 1Mi}
      {{- end }}
      {{- if $lead }}
      - name: scratch
        emptyDir: {}
      {{- end }}
      {{- if $own.valleyFile }}
      - name: valley
        configMap: {name: {{ include "hirsel.name" . }}-lead}
      {{- end }}
{{- end -}}
