# Alerts for one valley. See docs/monitoring.md.
groups:
  - name: hirsel
    rules:
      - alert: HirselLeadDown
        expr: absent(hirsel_tick)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No lead answers, so nobody can play. Read its log.

      - alert: HirselPaused
        expr: hirsel_paused == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The valley plays no ticks. `hirsel status` lists its shards.

      - alert: HirselNoGateway
        expr: hirsel_gateways == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No gateway has joined, so nobody can connect.

      - alert: HirselNotSaving
        expr: hirsel_saving == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The valley is not being saved. Check the lead's disk.

      - alert: HirselSheepLost
        expr: hirsel_sheep_spawned != hirsel_sheep_loose + hirsel_sheep_home
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The head count is wrong. This is a bug; keep a backup and report it.

      - alert: HirselNoStandby
        expr: hirsel_standbys_in_sync == 0 and hirsel_term > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: No standby is in sync, so losing the lead would stop play. Read the standby's log.

      - alert: HirselRecordUnreachable
        expr: hirsel_record_reachable == 0 and hirsel_term > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The lead cannot reach etcd or its Lease, so nobody can take over. Read its log.

      - alert: HirselBackupFailed
        expr: hirsel_backup_failing == 1
        labels: {severity: warning}
        annotations:
          summary: The last backup failed. The lead's log says why.

      - alert: HirselBackupLate
        expr: hirsel_backup_late == 1
        labels: {severity: warning}
        annotations:
          summary: A backup is overdue. Check the directory that --backup-to names.

      # Each lead has a series of its own, and only while it leads.
      - alert: HirselTakingOverOften
        expr: max(hirsel_term) - min(min_over_time(hirsel_term[10m])) > 3
        labels: {severity: warning}
        annotations:
          summary: The leads keep replacing each other. Look for stalls of their machines or network.

      - alert: HirselRunningSlow
        expr: avg_over_time(hirsel_ticks_per_second[1m]) < 28 and hirsel_paused == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The valley cannot keep up 30 ticks a second. The hint in hirsel status says what to do.

      # A tick has 33 ms.
      - alert: HirselShardBusy
        expr: avg_over_time(hirsel_load_seconds[1m]) > 0.025
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Shard {{ $labels.shard }} uses over three quarters of each tick. Add a shard.

      - alert: HirselGatewayBusy
        expr: avg_over_time(hirsel_load_ratio[1m]) > 0.75
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Gateway {{ $labels.gateway }} uses over three quarters of a core. Add a gateway.

      - alert: HirselRecoveringOften
        expr: increase(hirsel_recoveries_total[10m]) > 3
        labels: {severity: warning}
        annotations:
          summary: Shards keep being lost. The lead's log says which.

      - alert: HirselTurningPlayersAway
        expr: increase(hirsel_refused_seats_total{reason="full"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Players are told that the valley is full. Raise --max-players, or add a shard.

      - alert: HirselAddressFull
        expr: increase(hirsel_refused_seats_total{reason="address_seats"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: An address has all the seats that it may. See --max-per-address and --trusted-proxy.

      - alert: HirselDescriptorsLow
        expr: process_open_fds / process_max_fds > 0.8 and on (job, instance) hirsel_build_info
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is near its limit on open files. Raise the hard limit."

      - alert: HirselLogBlocked
        expr: increase(hirsel_log_dropped_lines_total{reason="blocked"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Nothing is reading the log of {{ $labels.instance }}.
