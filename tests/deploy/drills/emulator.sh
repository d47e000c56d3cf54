# shellcheck shell=bash
# An emulated Debian machine with its own kernel and systemd, and no network. Its packages are
# downloaded beforehand. The scripts that run in it are in guest/.
downloads=yes
# shellcheck source=tests/deploy/drills/common.sh
. "$(dirname "$0")/common.sh"
needs mmdebstrap mke2fs qemu-system-x86_64

root=$scratch/root

# usage: make_guest RELEASE PACKAGE,...  Its files are in $root until the first boot.
make_guest() {
    quietly mmdebstrap --variant=apt --aptopt='APT::Install-Recommends false' "$1" "$root" \
        --include="linux-image-cloud-amd64,systemd-sysv,dbus,udev,sudo,procps,curl,jq,$2"
    mkdir "$root/source"
    cp -a deploy docs tests "$root/source"
    echo guest >"$root/etc/hostname"
    echo '127.0.0.1 localhost guest' >"$root/etc/hosts"
    cat >"$root/etc/systemd/system/drill.service" <<'END'
[Unit]
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
ExecStart=/bin/bash /source/tests/deploy/drills/guest/${DRILL}.sh
StandardOutput=file:/dev/ttyS1
END
}

# usage: run_in_guest NAME  Boots the machine, runs guest/NAME.sh and powers off. The disk is kept.
run_in_guest() {
    local disk=$scratch/disk said=$scratch/said
    [ -e "$disk" ] || quietly mke2fs -t ext4 -d "$root" "$disk" 4G
    : >"$said"
    timeout --foreground 20m qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 2G -nic none \
        -display none -no-reboot -drive "file=$disk,format=raw,if=virtio" \
        -kernel "$root/vmlinuz" -initrd "$root/initrd.img" \
        -append "root=/dev/vda rw quiet panic=-1 console=ttyS0 systemd.wants=drill.service systemd.setenv=DRILL=$1" \
        -serial "file:$log" -serial stdio </dev/null | sed -u 's/\r//' | tee "$said"
    grep -qx "$1 passed" "$said" || fail "guest/$1.sh did not pass"
}
