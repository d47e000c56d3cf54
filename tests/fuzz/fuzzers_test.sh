#!/bin/sh
# A short run of each fuzzer, from fresh seeds, with a fixed seed for its chances.
set -eu

fuzzers=$(dirname "$CLANG_HIRSEL")/tests/fuzz
corpora=$fuzzers/short-run
rm -rf "$corpora"
mkdir -p "$corpora"

for source in tests/fuzz/*_fuzz.c; do
    name=$(basename "$source" _fuzz.c)
    case $name in
    codec) runs=10000 ;;
    client | socket | recording) runs=2000 ;;
    text | store | query) runs=400 ;;
    *) runs=120 ;;
    esac
    log=$corpora/$name.log
    tests/fuzz/run.sh "$fuzzers/${name}_fuzz" "$corpora/$name" -seed="${TEST_SEED:-1}" \
        -runs="$runs" -reload=0 >"$log" 2>&1 || {
        tail -n 60 "$log"
        exit 1
    }
    echo "$name: $(grep DONE "$log")"
done
