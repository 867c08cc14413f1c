#!/usr/bin/env bash
# man_pages.sh FOLDER: each command has a page that groff accepts and that holds all of its --help.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"
folder=$1

words() {
    tr -cs '[:alnum:]-' '\n' | tr '[:upper:]' '[:lower:]' | sort -u
}

mapfile -t commands < <(ptcube --help | awk '/^Commands:/, /^$/ { if (/^  /) print $1 }')
[[ " ${commands[*]} " == *" embed "* ]] || fail "found no commands"
for command in "" "${commands[@]}"; do
    page=$folder/ptcube${command:+-$command}.1
    groff -man -Tascii -P-cbou -ww -rLL=1000n "$page" >page.txt 2>warnings
    [ ! -s warnings ] || fail "groff complains of $page: $(cat warnings)"
    ARGP_HELP_FMT=no-dup-args-note ptcube ${command:+"$command"} --help | sed '1s/^Usage://' |
        words >expected
    missing=$(words <page.txt | comm -13 - expected | xargs)
    [ -z "$missing" ] || fail "$page lacks: $missing"
done
grep -A1 -xF '.TP' "$folder/ptcube-embed.1" | grep -qF '\-\-machine=SPEC\fR' ||
    fail "an option should head a paragraph of its own"
