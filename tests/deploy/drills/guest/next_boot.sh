#!/bin/bash
# After units.sh: the valley goes on by itself, and purging the package stops it.
# shellcheck source=tests/deploy/drills/guest/common.sh
. "$(dirname "$0")/common.sh"

plays 2 2
quietly shows ".tick > $(cat /var/tmp/tick)"
echo "the valley goes on after a reboot"

quietly apt-get purge -y hirsel
refuses '^0$' pgrep --count --exact hirsel
test -s /var/lib/hirsel/secret
echo "purging the package stops it, and keeps its data"
