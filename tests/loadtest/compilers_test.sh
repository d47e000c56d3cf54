#!/bin/sh
# The builds of gcc and clang give one valley, bit for bit, on every path through the step.
set -eu

# usage: hash_of EXECUTABLE FLAGS...
hash_of() {
    executable=$1
    shift
    "$executable" bench --dogs 60 --sheep 2400 --ticks 300 --json "$@" |
        grep -o '"hash": "[0-9a-f]\{16\}"'
}

expected=$(hash_of "$HIRSEL" --seed 7)
echo "seed 7: $expected"
for flags in '--simd auto' '--simd off' '--simd portable --shards 3'; do
    # shellcheck disable=SC2086 # several words
    found=$(hash_of "$CLANG_HIRSEL" --seed 7 $flags)
    echo "clang, $flags: $found"
    [ "$found" = "$expected" ]
done

other=$(hash_of "$CLANG_HIRSEL" --seed 8)
echo "seed 8: $other"
[ "$other" != "$expected" ]
