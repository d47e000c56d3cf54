#!/bin/sh
# The churn drill's rule lets a process warm up and wobble, and catches one that creeps.
set -eu

# usage: judge KB DESCRIPTORS  Each is an awk expression in the sample's number, i.
judge() {
    awk "BEGIN { for (i = 0; i < 120; i++) print \"gateway\", $1, $2 }" |
        awk -f "$(dirname "$0")/../../loadtest/drills/flat.awk"
}

judge '(i < 20 ? 1000 * i : 20000) + i % 7 * 100' '400 + i % 9'
if judge '20000 + 40 * i' 400 || judge 20000 '20 + int(i / 10)'; then
    echo "A leak was called flat."
    exit 1
fi
