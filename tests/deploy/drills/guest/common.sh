# shellcheck shell=bash
# What the scripts in the emulated machine share. It is slow, so nothing here is timed.
set -euo pipefail
cd /source
# shellcheck disable=SC2034 # checks.sh reads it
scratch=$(mktemp -d) patience_s=120
# shellcheck source=tests/deploy/drills/checks.sh
. tests/deploy/drills/checks.sh
trap 'if (($?)); then journalctl --no-pager -n 40; else echo "$(basename "$0" .sh) passed"; fi' EXIT

# usage: shows JQ-CONDITION  Of the status, by whatever `hirsel` means to the script.
shows() {
    hirsel status --json | jq -e "., ($1)"
}

# usage: plays SHARDS GATEWAYS [PLAYERS]
plays() {
    eventually shows "$(in_play "$1") and (.gateways | length == $2) and .players == ${3:-0}"
}
