#!/bin/sh
# usage: man.sh EXECUTABLE
# Prints the man page: hirsel.1.in, with the commands and their flags as --help gives them.
set -eu

hirsel=$1

# Help is a line of usage, paragraphs, and rows of a flag and its meaning, which may be wrapped.
help_as_roff() {
    sed 's/\\/\\e/g; s/-/\\-/g' | awk '
        function text(line) { print "\\&" line }
        sub(/^Usage: /, "") { print ".SS \"" $0 "\""; next }
        /^$/ { parted = 1; next }
        match($0, /^  (\\-\\-[^ ]+( [^ a-z][^ ]*| [^ ]*\|[^ ]*)?|[^ ]+)/) {
            print ".TP\n.B " substr($0, 3, RLENGTH - 2)
            $0 = substr($0, RLENGTH + 1)
            parted = 0
        }
        parted { print ".PP"; parted = 0 }
        { sub(/^ +/, ""); if ($0 != "") text($0) }'
}

version=$("$hirsel" --version | cut -d ' ' -f 2)
commands=$("$hirsel" --help | awk '/^  [a-z]/ { print $1 }')
: "${commands:?$hirsel lists no commands}"
template=$(dirname "$0")/hirsel.1.in
day=$(date -u -d "@${SOURCE_DATE_EPOCH:-$(stat -c %Y "$hirsel")}" +%F)

sed "s/@VERSION@/$version/; s/@DATE@/$day/; /@COMMANDS@/,\$d" "$template"
for command in $commands; do
    help=$("$hirsel" "$command" --help)
    printf '%s\n' "$help" | help_as_roff
done
sed '1,/@COMMANDS@/d' "$template"
