#!/bin/sh
# The installer, against a pretend system: it says what it will do, and does only what is needed.
set -eu

bin=$(mktemp -d)
trap 'rm -r "$bin"' EXIT
for tool in env grep sed xargs echo; do
    ln -s "$(env which "$tool")" "$bin/$tool"
done

# usage: pretend COMMAND BODY
pretend() {
    printf '#!/bin/sh\n%s\n' "$2" >"$bin/$1"
    chmod +x "$bin/$1"
}

# usage: expect STATUS PATTERN. The pattern must match all that is printed, joined into one line.
expect() {
    status=0
    said=$(PATH=$bin deploy/install-packages.sh build 2>&1) || status=$?
    echo "status $status: $said"
    [ "$status" = "$1" ]
    echo "$said" | paste -s | grep -qx "$2"
}

pretend apt-get 'echo "ran apt-get $*"'
pretend apt-cache 'exit 100'
pretend id 'echo 0'
pretend dpkg-query 'echo "install ok installed"'
expect 0 ''

pretend dpkg-query 'case $* in *libnng-dev) exit 1 ;; *) echo "install ok installed" ;; esac'
expect 0 'Installing with apt-get: libnng-dev.ran apt-get update.*recommends libnng-dev'

pretend id 'echo 1000'
expect 1 '.*no sudo. As root, run:.* libnng-dev'

pretend sudo 'echo "ran sudo $*"'
expect 0 'Installing with apt-get: libnng-dev.ran sudo apt-get update.*ran sudo .* libnng-dev'
