#!/bin/sh
# usage: deb.sh EXECUTABLE FOLDER
# Builds FOLDER/hirsel_VERSION_ARCHITECTURE.deb, for the release of Debian or Ubuntu that this is.
# DEBFULLNAME and DEBEMAIL name its maintainer.
set -eu
umask 022

here=$(realpath "$(dirname "$0")")
hirsel=$(realpath "$1")
folder=$(realpath "$2")
version=$("$hirsel" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The Hirsel authors} <${DEBEMAIL:-maintainers@hirsel.example}>"
manual=usr/share/doc/hirsel

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/hirsel
mkdir -p "$root/DEBIAN"

# dpkg-shlibdeps wants to be run in a source package.
libraries() (
    cd "$work"
    : >debian/control
    dpkg-shlibdeps -O "$root/usr/bin/hirsel" >substitutions
    sed 's/^shlibs:Depends=//' substitutions
)

# Debian 12 keeps units in /lib, and later releases in /usr/lib.
units=/usr/lib/systemd/system
dpkg --compare-versions "$(dpkg-query -W -f '${Version}' base-files)" ge 13 || units=${units#/usr}

DESTDIR=$root PREFIX=/usr SYSCONFDIR=/etc UNITDIR=$units "$here/files.sh" install "$hirsel"
cd "$root"
strip --remove-section=.comment --remove-section=.note usr/bin/hirsel
cp "$here/../../LICENSE" $manual/copyright
install -D -m 644 "$here/debian/lintian-overrides" usr/share/lintian/overrides/hirsel
cat >$manual/changelog <<END
hirsel ($version) unstable; urgency=medium

  * Hirsel $version. Its history is in the repository's commits.

 -- $maintainer  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(stat -c %Y "$hirsel")}")
END
gzip -9 --no-name $manual/changelog usr/share/man/man1/hirsel.1

depends=$(libraries)
sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@MAINTAINER@/$maintainer/" \
    -e "s/@KILOBYTES@/$(du -sk . | cut -f 1)/; s/@LIBRARIES@/$depends/" \
    "$here/debian/control" >DEBIAN/control
install "$here/debian/postinst" "$here/debian/prerm" "$here/debian/postrm" DEBIAN
find etc -type f -printf '/%p\n' | sort >DEBIAN/conffiles
find . -type f ! -path './DEBIAN/*' ! -path './etc/*' -printf '%P\n' | sort | xargs md5sum >DEBIAN/md5sums

rm -f "$folder"/hirsel_*.deb # so that the pattern names one file
dpkg-deb --root-owner-group -Zgzip --build . "$folder/hirsel_${version}_$architecture.deb"
