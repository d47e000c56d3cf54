#!/bin/sh
# Installs whichever Debian or Ubuntu packages are missing for: build, test, lint, deb, aarch64,
# browsers. It starts no service. With --libraries, it lists only those that the executable links to.
set -eu

libraries="libc6-dev libuv1-dev libnng-dev libwslay-dev libjemalloc-dev libsodium-dev
           libmd-dev libjansson-dev libinih-dev libsqlite3-dev libutf8proc-dev
           libssl-dev libcurl4-openssl-dev"
tools=${0%/*}/../build/tools
headless=chromium-headless-shell # quicker for the tests, where there is one

if [ "$*" = --libraries ]; then
    echo "$libraries"
    [ ! -e /usr/include/llhttp.h ] || echo libllhttp-dev
    exit 0
fi

wanted=
for purpose in "$@"; do
    case $purpose in
    build) wanted="$wanted $libraries gcc llhttp clang lld wasi-libc libclang-rt-dev-wasm32
                   binaryen esbuild" ;;
    test) wanted="$wanted libcmocka-dev libclang-rt-dev nodejs npm chromium curl jq groff-base
                  promtool etcd openssl iproute2" ;;
    deb) wanted="$wanted dpkg-dev binutils" ;;
    lint) wanted="$wanted clang-format clang-tidy shellcheck nodejs npm" ;;
    aarch64) wanted="$wanted gcc-aarch64-linux-gnu qemu-user" ;;
    browsers) wanted="$wanted firefox-esr webkit2gtk-driver xvfb xauth libgl1-mesa-dri libegl1
                      libgles2" ;;
    *) echo "usage: $0 [build] [test] [lint] [deb] [aarch64] [browsers]" >&2 && exit 2 ;;
    esac
done

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed for you. Hirsel needs:" >&2
    echo "$wanted" | xargs >&2
    exit 0
fi

# A program counts wherever it came from, such as a snap.
is_present() {
    case $1 in
    llhttp) [ -e /usr/include/llhttp.h ] || [ -e /usr/share/llhttp/llhttp.c ] ;;
    nodejs | npm) command -v "${1%js}" >/dev/null ;;
    chromium) command -v chromium >/dev/null && { is_present "$headless" || ! is_offered "$headless"; } ;;
    promtool | etcd) command -v "$1" >/dev/null || [ -x "$tools/$1" ] ;;
    *) dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

is_offered() {
    apt-cache show "$1" 2>/dev/null | grep -q '^Package:'
}

is_left_out() {
    echo "$missing" | grep -qw "$1" && ! is_offered "$1"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

refuse() {
    printf '%s\n' "$@" >&2
    exit 1
}

# What to install for those that are missing. It depends on the release, which fresh lists tell.
packages() {
    for name in $missing; do
        case $name in
        llhttp) is_offered libllhttp-dev && name=libllhttp-dev || name=node-llhttp ;;
        promtool) is_offered "$name" || continue ;;
        chromium)
            is_offered chromium || continue
            ! is_offered "$headless" || name="chromium $headless"
            ;;
        etcd) continue ;;
        esac
        printf ' %s' "$name"
    done
}

# usage: unpack PROGRAM PACKAGE  For a package that would start a server if it were installed.
unpack() (
    mkdir -p "$tools"
    cd "$tools"
    rm -f "$2"_*.deb
    apt-get download -qq -o "APT::Sandbox::User=$(id -un)" "$2"
    dpkg-deb --fsys-tarfile "$2"_*.deb | tar -x --strip-components 3 "./usr/bin/$1"
    rm "$2"_*.deb
)

missing=
for name in $wanted; do
    is_present "$name" || missing="$missing $name"
done
[ -n "$missing" ] || exit 0

# The C library dates a release, whatever its distribution is called.
libc=$(getconf GNU_LIBC_VERSION)
dpkg --compare-versions "${libc#* }" ge 2.36 ||
    refuse "Hirsel needs Debian 12, Ubuntu 24.04 or later, and this system is older ($libc)." \
        "It can still run here in a container: see Compose in docs/hosting.md."

if [ -n "$(packages)" ] && [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
    refuse "Packages are missing, and there is no sudo. As root, run:" \
        "  apt-get update && apt-get install --no-install-recommends$(packages)"
fi

if [ "$(id -u)" = 0 ] || command -v sudo >/dev/null; then
    echo "Installing with apt-get:$missing"
    as_root apt-get update -qq || echo "Some package lists could not be fetched; trying anyway." >&2
fi
# Left to itself, Ubuntu's needrestart would restart services afterwards.
# shellcheck disable=SC2046 # one word for each package
[ -z "$(packages)" ] || as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
    apt-get install -y -qq --no-install-recommends $(packages)

! is_left_out promtool || unpack promtool prometheus
! echo "$missing" | grep -qw etcd || unpack etcd etcd-server
! is_left_out chromium || refuse "The tests need chromium on the PATH, and apt has none." \
    "On Ubuntu it is a snap, which brings services of its own: sudo snap install chromium"
