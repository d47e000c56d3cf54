#!/bin/sh
# usage: tests/run.sh BUILD TEST...
# Runs each test program from BUILD and from BUILD/sanitized, and each script once. A test finds
# the executable of its own build in HIRSEL, and clang's in CLANG_HIRSEL.
# Tests that go by the real clock mostly wait, so TEST_JOBS of them run at once: by default two for
# each core. Those that only compute run beside them at a lower priority, in the time that is left.
# The load test's own test runs afterwards, since a swarm that is kept waiting calls its run invalid.
set -u

# usage: run_one RESULTS HIRSEL COMMAND. A script counts as one test, a program as its cases.
run_one() {
    log=$(mktemp "$1/XXXXXX")
    started=$(date +%s)
    HIRSEL=$2 timeout --kill-after 5 600 "$3" >"$log" 2>&1 </dev/null
    status=$?
    label=${3#"$PWD"/}
    good=$(grep -c '^\[       OK \]' "$log")
    if [ "$status" = 0 ]; then
        echo "$((good > 0 ? good : 1)) 0" >"$log.count"
        echo "ok      $label ($(($(date +%s) - started)) s)"
    else
        bad=$(sed -n 's/^ *\([0-9]*\) FAILED TEST(S)$/\1/p' "$log" | tail -n 1)
        echo "$good ${bad:-1}" >"$log.count"
        echo "FAILED  $label (exit status $status)" | tee -a "$log"
        mv "$log" "$log.failed"
    fi
}

# Scripts come first, since the browser's are the longest.
list_runs() {
    for test in "$@"; do
        case $test in *.sh) printf '%s\0' "$build/hirsel" "$test" ;; esac
    done
    for test in "$@"; do
        case $test in *.sh) continue ;; esac
        printf '%s\0' "$build/sanitized/hirsel" "$build/sanitized/$test"
        printf '%s\0' "$build/hirsel" "$build/$test"
    done
}

# usage: run_all JOBS NICENESS TEST...  Ctrl-C stops it even in the background.
run_all() {
    at_once=$1 niceness=$2
    shift 2
    list_runs "$@" | env --default-signal=INT \
        xargs -r -0 -n 2 -P "$at_once" nice -n "$niceness" "$0" --one "$results"
}

only_computes() {
    [ -f "$1.c" ] && ! grep -qE '^#include "(tests/support/(waiting\.h|process/)|common/os/clock\.h)' "$1.c"
}

if [ "$1" = --one ]; then
    shift
    run_one "$@"
    exit 0
fi

build=$(realpath "$1")
shift
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
export CLANG_HIRSEL="$build/sanitized/hirsel" UBSAN_OPTIONS=print_stacktrace=1

waiting='' computing='' last=''
for test in "$@"; do
    case $test in
    */loadtest_test) last="$last $test" ;;
    *) if only_computes "$test"; then computing="$computing $test"; else waiting="$waiting $test"; fi ;;
    esac
done
# shellcheck disable=SC2086 # one word for each test
{
    run_all "$(nproc)" 10 $computing &
    run_all "${TEST_JOBS:-$((2 * $(nproc)))}" 0 $waiting && wait "$!" && run_all 2 0 $last
} || exit 1
find "$results" -name '*.failed' -exec cat {} +
cat "$results"/*.count | awk '{ passed += $1; failed += $2 }
    END { printf "%d passed, %d failed\n", passed, failed; exit failed > 0 || passed == 0 }'
