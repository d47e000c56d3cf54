# For `promtool test rules`. Each valley is well, but for a blip, up to minute 10, and then ails.
rule_files:
  - ../../../deploy/monitoring/alerts.yml

tests:
  - interval: 1m
    input_series:
      - {series: 'hirsel_tick', values: 1+1800x10 stale}
    alert_rule_test:
      - {alertname: HirselLeadDown, eval_time: 10m}
      - alertname: HirselLeadDown
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No lead answers, so nobody can play. Read its log."

  - interval: 1m
    input_series:
      - {series: 'hirsel_paused', values: 0x4 1 0x4 1x9}
    alert_rule_test:
      - {alertname: HirselPaused, eval_time: 5m}
      - {alertname: HirselPaused, eval_time: 10m}
      - alertname: HirselPaused
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "The valley plays no ticks. `hirsel status` lists its shards."

  - interval: 1m
    input_series:
      - {series: 'hirsel_gateways', values: 1x10 0x9}
    alert_rule_test:
      - {alertname: HirselNoGateway, eval_time: 10m}
      - alertname: HirselNoGateway
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No gateway has joined, so nobody can connect."

  - interval: 1m
    input_series:
      - {series: 'hirsel_saving', values: 1x10 0x9}
    alert_rule_test:
      - {alertname: HirselNotSaving, eval_time: 10m}
      - alertname: HirselNotSaving
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "The valley is not being saved. Check the lead's disk."

  - interval: 1m
    input_series:
      - {series: 'hirsel_sheep_spawned', values: 100x20}
      - {series: 'hirsel_sheep_loose', values: 60x10 59x9}
      - {series: 'hirsel_sheep_home', values: 40x20}
    alert_rule_test:
      - {alertname: HirselSheepLost, eval_time: 10m}
      - alertname: HirselSheepLost
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "The head count is wrong. This is a bug; keep a backup and report it."

  - interval: 1m
    input_series:
      - {series: 'hirsel_ticks_per_second', values: 30x4 20 30x4 25x9}
      - {series: 'hirsel_paused', values: 0x20}
    alert_rule_test:
      - {alertname: HirselRunningSlow, eval_time: 5m}
      - {alertname: HirselRunningSlow, eval_time: 10m}
      - alertname: HirselRunningSlow
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "The valley cannot keep up 30 ticks a second. The hint in hirsel status says what to do."

  - interval: 1m
    input_series:
      - {series: 'hirsel_load_seconds{shard="2"}', values: 0.02x10 0.03x9}
    alert_rule_test:
      - {alertname: HirselShardBusy, eval_time: 10m}
      - alertname: HirselShardBusy
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, shard: "2"}
            exp_annotations:
              summary: "Shard 2 uses over three quarters of each tick. Add a shard."

  - interval: 1m
    input_series:
      - {series: 'hirsel_load_ratio{gateway="3"}', values: 0.7x10 0.9x9}
    alert_rule_test:
      - {alertname: HirselGatewayBusy, eval_time: 10m}
      - alertname: HirselGatewayBusy
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, gateway: "3"}
            exp_annotations:
              summary: "Gateway 3 uses over three quarters of a core. Add a gateway."

  - interval: 1m
    input_series:
      - {series: 'hirsel_recoveries_total', values: 0x4 1x5 2+1x9}
    alert_rule_test:
      - {alertname: HirselRecoveringOften, eval_time: 10m}
      - alertname: HirselRecoveringOften
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Shards keep being lost. The lead's log says which."

  - interval: 1m
    input_series:
      - {series: 'hirsel_refused_seats_total{reason="full"}', values: 0x10 1+1x9}
      - {series: 'hirsel_refused_seats_total{reason="banned"}', values: 0+1x20}
      - {series: 'hirsel_refused_seats_total{reason="address_seats"}', values: 0x12 1+1x7}
    alert_rule_test:
      - {alertname: HirselAddressFull, eval_time: 12m}
      - alertname: HirselAddressFull
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, reason: "address_seats"}
            exp_annotations:
              summary: "An address has all the seats that it may. See --max-per-address and --trusted-proxy."
      - {alertname: HirselTurningPlayersAway, eval_time: 10m}
      - alertname: HirselTurningPlayersAway
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, reason: "full"}
            exp_annotations:
              summary: "Players are told that the valley is full. Raise --max-players, or add a shard."

  - interval: 1m
    input_series:
      - {series: 'process_open_fds{instance="a:1"}', values: 700x10 900x9}
      - {series: 'process_max_fds{instance="a:1"}', values: 1000x20}
      - {series: 'hirsel_build_info{instance="a:1"}', values: 1x20}
      - {series: 'process_open_fds{instance="other:1"}', values: 999x20}
      - {series: 'process_max_fds{instance="other:1"}', values: 1000x20}
    alert_rule_test:
      - {alertname: HirselDescriptorsLow, eval_time: 10m}
      - alertname: HirselDescriptorsLow
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a:1"}
            exp_annotations:
              summary: "a:1 is near its limit on open files. Raise the hard limit."

  - interval: 1m
    input_series:
      - {series: 'hirsel_log_dropped_lines_total{instance="a:1",reason="blocked"}', values: 0x10 5+5x9}
      - {series: 'hirsel_log_dropped_lines_total{instance="a:1",reason="repeated"}', values: 0+9x20}
    alert_rule_test:
      - {alertname: HirselLogBlocked, eval_time: 10m}
      - alertname: HirselLogBlocked
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a:1", reason: "blocked"}
            exp_annotations:
              summary: "Nothing is reading the log of a:1."

  # Instance c is a lone lead, which has neither a standby nor a record.
  - interval: 1m
    input_series:
      - {series: 'hirsel_term{instance="a"}', values: 2x20}
      - {series: 'hirsel_standbys_in_sync{instance="a"}', values: 1x4 0 1x4 0x9}
      - {series: 'hirsel_record_reachable{instance="a"}', values: 1x4 0 1x4 0x9}
      - {series: 'hirsel_term{instance="c"}', values: 0x20}
      - {series: 'hirsel_standbys_in_sync{instance="c"}', values: 0x20}
      - {series: 'hirsel_record_reachable{instance="c"}', values: 0x20}
    alert_rule_test:
      - {alertname: HirselNoStandby, eval_time: 5m}
      - {alertname: HirselNoStandby, eval_time: 10m}
      - alertname: HirselNoStandby
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "No standby is in sync, so losing the lead would stop play. Read the standby's log."
      - {alertname: HirselRecordUnreachable, eval_time: 5m}
      - {alertname: HirselRecordUnreachable, eval_time: 10m}
      - alertname: HirselRecordUnreachable
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "The lead cannot reach etcd or its Lease, so nobody can take over. Read its log."

  - interval: 1m
    input_series:
      - {series: 'hirsel_term{instance="a"}', values: 1x4 stale _x6 3 stale 5 stale 7x3}
      - {series: 'hirsel_term{instance="b"}', values: _x5 2x6 stale 4 stale 6 stale}
    alert_rule_test:
      - {alertname: HirselTakingOverOften, eval_time: 10m}
      - alertname: HirselTakingOverOften
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "The leads keep replacing each other. Look for stalls of their machines or network."

  - interval: 1m
    input_series:
      - {series: 'hirsel_backup_failing', values: 0x10 1x9}
    alert_rule_test:
      - {alertname: HirselBackupFailed, eval_time: 10m}
      - alertname: HirselBackupFailed
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "The last backup failed. The lead's log says why."

  - interval: 1m
    input_series:
      - {series: 'hirsel_backup_late', values: 0x10 1x9}
    alert_rule_test:
      - {alertname: HirselBackupLate, eval_time: 10m}
      - alertname: HirselBackupLate
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A backup is overdue. Check the directory that --backup-to names."
