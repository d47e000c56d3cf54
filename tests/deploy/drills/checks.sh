# shellcheck shell=bash
# How a drill waits, checks and fails. It comes after $scratch is set to an empty folder.
trap 'fail "line $LINENO: $BASH_COMMAND"' ERR
set -E
log=${scratch:?}/log
: >"$log"
exec 3>&2 # for fail, wherever the failed command's own output goes

fail() {
    trap - ERR
    tail -n 25 "$log" "$scratch"/*/run/units/*.log >&3 2>/dev/null || true
    ! declare -F on_failure >/dev/null || on_failure >&3 2>&3 || true
    echo "FAILED: $*" >&3
    exit 1
}

needs() {
    local tool
    for tool; do
        command -v "$tool" >/dev/null || fail "this drill needs $tool on the PATH"
    done
}

quietly() {
    "$@" &>>"$log"
}

# usage: eventually COMMAND...
eventually() {
    local deadline=$((SECONDS + ${patience_s:-60}))
    until "$@" &>"$scratch/last"; do
        ((SECONDS < deadline)) || fail "never came true: $* $(cat "$scratch/last")"
        sleep 0.2
    done
}

# usage: refuses PATTERN COMMAND...  It must fail, and for the reason that was planted.
refuses() {
    local said
    ! said=$("${@:2}" 2>&1) || fail "a planted mistake got past: ${*:2}"
    grep -qE -- "$1" <<<"$said" || fail "${*:2} failed, but not over $1: $said"
}

# usage: in_play SHARDS  Prints a jq condition on the status: each has ground, and no sheep is lost.
in_play() {
    echo "(.paused | not) and (.shards | length == $1 and all(.chunks > 0)) and
        (.sheep | .spawned == .loose + .home)"
}

# usage: all_resumed REPORT BOTS  That swarm was cut off, and kept every seat.
all_resumed() {
    jq -cM '{joined, disconnects, resumed, seats_lost, verified, mismatches}' "$1"
    quietly jq -e ".joined == $2 and .disconnects > 0 and .resumed > 0 and .seats_lost == 0 and
        .verified > 0 and .mismatches == 0" "$1"
}

# usage: from_page PAGE LANGUAGE [HEADING]  Prints its blocks of code, each ended by a zero byte.
from_page() {
    awk -v fence="\`\`\`$2" -v wanted="${3:-}" '
        inside && /^```/ { printf "%c", 0; inside = 0 }
        inside { print }
        /^## / { heading = substr($0, 4) }
        $0 == fence && (wanted == "" || wanted == heading) { inside = 1 }' "$1"
}
