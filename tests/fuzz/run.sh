#!/bin/sh
# usage: tests/fuzz/run.sh FUZZER CORPUS [LIBFUZZER_FLAG...]
# Sows fresh seeds in CORPUS and fuzzes from there. An input that fails is saved beside CORPUS;
# to play it again, give FUZZER its path, from the project's root.
set -eu

fuzzer=$1
corpus=$2
shift 2
mkdir -p "$corpus"
echo "== $fuzzer"
FUZZ_CORPUS=$corpus UBSAN_OPTIONS=print_stacktrace=1 exec "$fuzzer" -max_len=16384 -timeout=20 -len_control=0 \
    -print_funcs=0 -artifact_prefix="$corpus-" "$@" "$corpus"
