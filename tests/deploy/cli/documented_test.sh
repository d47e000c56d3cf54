#!/bin/sh
# Every command, and every flag in its --help, is in the manual, and no example there goes out of date.
set -eu

hirsel=${HIRSEL:-build/hirsel}
manual=$(cat "$(dirname "$0")"/../../../docs/*.md)
commands=$("$hirsel" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')
[ -n "$commands" ]

missing=0
# usage: expect WHAT PATTERN
expect() {
    printf '%s\n' "$manual" | grep -qE -- "$2" && return
    echo "docs/ does not mention $1"
    missing=1
}

for command in $commands; do
    expect "hirsel $command" "(hirsel |\`)${command}[ \`]"
    help=$("$hirsel" "$command" --help)
    if printf '%s\n' "$help" | grep -E '[0-9]{4}-[0-9]{2}-[0-9]{2}'; then
        echo "$command --help shows a date, which is refused in most years"
        missing=1
    fi
    for flag in $(printf '%s\n' "$help" | sed -n 's/^  --\([a-z0-9-]*\).*/\1/p'); do
        # A server's setting may instead head a row of a table, as a file spells it.
        expect "$command --$flag" "--$flag([^a-z-]|\$)|^\\| [^|]*\`$flag\`"
    done
done
exit "$missing"
