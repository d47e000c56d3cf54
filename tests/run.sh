#!/bin/sh
# usage: tests/run.sh BUILD TEST...
# Runs each test program from BUILD and from BUILD/sanitized, and each script once. A test finds
# the executable of its own build in HIRSEL, and clang's in CLANG_HIRSEL.
set -u

build=$(realpath "$1")
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0
failed=0
export CLANG_HIRSEL="$build/clang/hirsel" UBSAN_OPTIONS=print_stacktrace=1

# usage: run LABEL HIRSEL COMMAND. A script counts as one test, a program as its cases.
run() {
    started=$(date +%s)
    HIRSEL=$2 timeout --kill-after 5 300 "$3" >"$log" 2>&1 </dev/null
    status=$?
    good=$(grep -c '^\[       OK \]' "$log")
    if [ "$status" = 0 ]; then
        passed=$((passed + (good > 0 ? good : 1)))
        echo "ok      $1 ($(($(date +%s) - started)) s)"
    else
        bad=$(sed -n 's/^ *\([0-9]*\) FAILED TEST(S)$/\1/p' "$log" | tail -n 1)
        passed=$((passed + good))
        failed=$((failed + ${bad:-1}))
        cat "$log"
        echo "FAILED  $1 (exit status $status)"
    fi
}

for test in "$@"; do
    case $test in
    *.sh) run "$test" "$build/hirsel" "$test" ;;
    *)
        run "$test" "$build/hirsel" "$build/$test"
        run "$test, sanitized" "$build/sanitized/hirsel" "$build/sanitized/$test"
        ;;
    esac
done

echo "$passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" -gt 0 ]
