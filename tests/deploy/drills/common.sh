# shellcheck shell=bash disable=SC2034 # the drills use what is set here
# What the deployment drills share. A drill starts again as the first process of namespaces of its
# own, so it has no route out, and whatever it starts or mounts ends with it.
set -euo pipefail
[ $$ = 1 ] || exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" "$@"

drills=$(realpath "$(dirname "$0")")
cd "$drills/../../.."
hirsel=${HIRSEL:-$PWD/build/hirsel}
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY KUBECONFIG
scratch=$(mktemp -d)
mount -t tmpfs -o mode=755 scratch "$scratch"
trap 'umount -l "$scratch"; rmdir "$scratch"' EXIT
trap 'fail "line $LINENO: $BASH_COMMAND"' ERR
set -E
log=$scratch/log
: >"$log"
exec 3>&2 # for fail, wherever the failed command's own output goes
ip link set lo up

fail() {
    trap - ERR
    tail -n 25 "$log" "$scratch"/*/run/units/*.log >&3 2>/dev/null || true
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
    local deadline=$((SECONDS + 60))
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

# usage: from_page PAGE LANGUAGE [HEADING]  Prints its blocks of code, each ended by a zero byte.
from_page() {
    awk -v fence="\`\`\`$2" -v wanted="${3:-}" '
        inside && /^```/ { printf "%c", 0; inside = 0 }
        inside { print }
        /^## / { heading = substr($0, 4) }
        $0 == fence && (wanted == "" || wanted == heading) { inside = 1 }' "$1"
}

# Builds the package in the scratch folder, and names it in $package.
build_package() {
    quietly deploy/package/deb.sh "$hirsel" "$scratch"
    package=$(echo "$scratch"/hirsel_*.deb)
}
