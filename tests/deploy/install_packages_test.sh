#!/bin/sh
# The installer, against a pretend system: it says what it will do, and does only what is needed.
# shellcheck disable=SC2016 # the pretend commands expand their own arguments
set -eu

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
bin=$scratch/bin purpose=build
mkdir "$bin" "$scratch/deploy"
cp deploy/install-packages.sh "$scratch/deploy"
for tool in env grep sed xargs echo dpkg mkdir rm tar; do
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
    said=$(PATH=$bin "$scratch/deploy/install-packages.sh" "$purpose" 2>&1) || status=$?
    echo "status $status: $said"
    [ "$status" = "$1" ]
    echo "$said" | paste -s | grep -qx "$2"
}

pretend apt-get 'echo "ran apt-get $*"'
pretend apt-cache 'exit 100'
pretend id 'echo 0'
pretend getconf 'echo glibc 2.36'
pretend dpkg-query 'echo "install ok installed"'
expect 0 ''

pretend dpkg-query 'case $* in *libnng-dev) exit 1 ;; *) echo "install ok installed" ;; esac'
expect 0 'Installing with apt-get: libnng-dev.ran apt-get update.*recommends libnng-dev'

pretend id 'echo 1000'
expect 1 '.*no sudo. As root, run:.* libnng-dev'

pretend sudo 'echo "ran sudo $*"'
expect 0 'Installing with apt-get: libnng-dev.ran sudo apt-get update.*ran sudo .* libnng-dev'

# Ubuntu 22.04
pretend getconf 'echo glibc 2.35'
expect 1 'Hirsel needs Debian 12, Ubuntu 24.04 or later.*hosting.md.'

# Ubuntu 24.04, where apt has no chromium
purpose='test'
pretend getconf 'echo glibc 2.39'
pretend id 'echo 0'
pretend dpkg-query 'echo "install ok installed"'
for tool in node npm promtool etcd; do pretend "$tool" ''; done
expect 1 '.*ran apt-get update -qq.The tests need chromium.*snap install chromium'
pretend chromium ''
expect 0 ''

# Where apt has the headless shell, that is installed too.
pretend apt-cache 'echo "Package: $2"'
pretend dpkg-query 'case $* in *headless-shell) exit 1 ;; *) echo "install ok installed" ;; esac'
expect 0 '.*recommends chromium chromium-headless-shell'
pretend dpkg-query 'echo "install ok installed"'

# Where promtool has a package of its own, that is installed. Prometheus never is.
rm "$bin/promtool"
pretend apt-cache 'echo "Package: $2"'
expect 0 '.*recommends promtool'
pretend apt-cache 'exit 100'
install -D /dev/null "$scratch/package/usr/bin/promtool"
pretend apt-get 'echo "ran apt-get $1"; [ "$1" != download ] || : >prometheus_2.deb'
pretend dpkg-deb "tar -C '$scratch/package' -c ."
expect 0 'Installing with apt-get: promtool.ran apt-get update.ran apt-get download'
expect 0 ''

# Nor is etcd, which would start too.
rm "$bin/etcd"
pretend apt-cache 'echo "Package: $2"'
install -D /dev/null "$scratch/package/usr/bin/etcd"
pretend apt-get 'echo "ran apt-get $1"; [ "$1" != download ] || : >etcd-server_3.deb'
expect 0 'Installing with apt-get: etcd.ran apt-get update.ran apt-get download'
expect 0 ''
