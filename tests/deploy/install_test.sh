#!/bin/bash
# What `make install` puts in place must agree with the executable. `make deploy-test` goes further.
set -eEuo pipefail
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PREFIX=$scratch/opt DESTDIR='' SYSCONFDIR=''
settings=$PREFIX/etc/hirsel

files() {
    deploy/package/files.sh "$@" "${HIRSEL:?must name the built executable}"
}

the_man_page_has_every_flag_and_no_warning() {
    local command flag
    groff -man -ww -Tascii -P-cbou -rLL=200n "$PREFIX/share/man/man1/hirsel.1" \
        >"$scratch/man" 2>"$scratch/warnings"
    diff /dev/null "$scratch/warnings"
    for command in $("$HIRSEL" --help | grep -oP '^  \K[a-z]+'); do
        sed -n "/^   hirsel $command /,/^   hirsel /p" "$scratch/man" >"$scratch/section"
        [ -s "$scratch/section" ]
        for flag in $("$HIRSEL" "$command" --help | sed -nE 's/^  (--[a-z-]+).*/\1/p'); do
            grep -qE -- "^ +$flag( |$)" "$scratch/section"
        done
    done
}

each_unit_runs_with_every_example_setting() {
    local units=$PREFIX/lib/systemd/system unit variables
    sed -i -E "s/^#([a-z-]+ =)/\1/; s|/var/lib/hirsel|$scratch/data|" "$settings"/{hirsel,valleys}.ini
    for unit in "$units"/*.service; do
        mapfile -t variables < <(sed -n 's/^Environment=//p' "$unit".d/* &&
            grep '^[A-Z]' "$(sed -n 's/^EnvironmentFile=//p' "$unit".d/*)")
        env "${variables[@]}" timeout 20 \
            sh -c "exec $(sed -n 's/--only %i/--only piano/; s/%i/7410/g; s/^ExecStart=//p' "$unit") --check-config" >/dev/null
    done
}

# systemd applies hirsel-.service.d to every service whose name starts that way.
no_drop_in_reaches_a_unit_of_the_host() {
    local units=$PREFIX/lib/systemd/system file
    install -D /dev/null "$units/hirsel-.service.d/20-sandbox.conf"
    files install
    for file in "$units"/*.d/*; do
        [ -f "${file%.d/*}" ]
    done
}

needrestart_passes_over_these_units_and_no_other() {
    perl -le 'do shift or $@ and die $@; for $unit (@ARGV) {
            print $unit if grep { $unit =~ $_ && !$nrconf{override_rc}{$_} } keys %{$nrconf{override_rc}} }' \
        "$PREFIX/etc/needrestart/conf.d/hirsel.conf" hirsel-{lead,backup,shard@7410,gateway@8080,lobby,valley@arena}.service |
        diff <(printf '%s.service\n' hirsel-{lead,shard@7410,gateway@8080,lobby,valley@arena}) -
}

edited_settings_outlive_another_install_and_an_uninstall() {
    cp "$settings/hirsel.ini" "$scratch/edited"
    files install
    files uninstall >/dev/null
    cmp "$settings/hirsel.ini" "$scratch/edited"
    find "$PREFIX" -type f ! -path "$settings/*" | diff /dev/null -
}

a_staged_install_names_only_its_final_place() {
    DESTDIR="$scratch/a stage" PREFIX=/usr/local files install
    [ -f "$scratch/a stage/etc/hirsel/hirsel.ini" ]
    grep -q '^ExecStart=/usr/local/bin/hirsel ' "$scratch/a stage/usr/local/lib/systemd/system/hirsel-lead.service"
    if grep -rlF "$scratch" "$scratch/a stage"; then false; fi
}

a_prefix_that_a_unit_cannot_hold_is_refused() {
    local prefix
    for prefix in relative '/two words' '/a|b'; do
        if DESTDIR=$scratch/refused PREFIX=$prefix files install 2>"$scratch/said"; then false; fi
        grep -q PREFIX "$scratch/said"
    done
}

the_chart_names_this_version() {
    grep -qx "appVersion: $("$HIRSEL" --version | cut -d ' ' -f 2)" deploy/helm/hirsel/Chart.yaml
}

# Debian's inih has variables that no other has.
only_the_functions_of_inih_are_used() {
    nm --dynamic "$HIRSEL" | grep -o '\bini_.*' | diff <(echo ini_parse_stream) -
}

files install
only_the_functions_of_inih_are_used
the_man_page_has_every_flag_and_no_warning
each_unit_runs_with_every_example_setting
no_drop_in_reaches_a_unit_of_the_host
needrestart_passes_over_these_units_and_no_other
edited_settings_outlive_another_install_and_an_uninstall
a_staged_install_names_only_its_final_place
a_prefix_that_a_unit_cannot_hold_is_refused
the_chart_names_this_version
