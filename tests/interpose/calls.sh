#!/usr/bin/env bash
# The table of calls against the MPI library, the preloaded library and the manual.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"
export LC_ALL=C
preload=$2
mpi=$(ldd "$preload" | awk '$1 ~ /^libmpi(ch)?\.so/ { print $3 }')

# functions NM-OPTION LIBRARY PREFIX: the C functions of MPI that it defines or needs.
functions() {
    nm -D "$1" "$2" | sed -nE "s/^.* [TWU] $3(MPIX?_[A-Z_]+[a-z][a-z0-9_]*)$/\1/p" |
        grep -vE '_f(08)?$' | sort -u
}

interpose_list_calls | sort >table
cut -d' ' -f1 table >classed
awk '$3 == "defined" { print $1 }' table >defined
[ -z "$(uniq -d classed)" ] || fail "classed twice: $(uniq -d classed)"

functions --defined-only "$mpi" '' >exported
[ "$(wc -l <exported)" -gt 300 ] || fail "found too few functions in '$mpi'"
missing=$(comm -23 exported classed)
[ -z "$missing" ] || fail "MPI has functions that the table does not class: $missing"
missing=$(comm -13 exported defined)
[ -z "$missing" ] || fail "the library defines functions that MPI lacks: $missing"

functions --defined-only "$preload" '' | diff defined - || fail "the MPI_ names differ from the table"
functions --defined-only "$preload" P | grep -v Comm_f2c | diff defined - ||
    fail "the PMPI_ names differ from the table"
sed -nE 's/^[A-Z_]*HOOK\([^,]*, ([A-Za-z0-9_]+).*/\1/p' "$source_root"/interpose/{hooks,abi/preload}/*.c >hooked
others=$(nm -D --defined-only "$preload" | grep -viE ' (p?mpi[xi]?_|execv|posix_spawn)' |
    grep -vwFf hooked || true)
[ -z "$others" ] || fail "the library exports more than MPI's names and its hooks: $others"

# Fortran is caught because its bindings call the C functions. Those for attributes do not.
bindings=$(dirname "$mpi")/libmpi_mpifh.so
if ! with_mpich && [ -e "$bindings" ]; then
    missing=$(functions --undefined-only "$bindings" P | comm -13 - defined |
        grep -viE 'attr|keyval|^MPI_Errhandler_[gs]et$' || true)
    [ -z "$missing" ] || fail "these Fortran bindings would bypass the library: $missing"
fi

# shellcheck disable=SC2016 # the backquotes are Markdown's
awk -F'|' '$2 ~ /^ (routed|file|unsupported) $/ {
    class = $2; gsub(/ /, "", class); gsub(/[`,]/, "", $4)
    for (i = split($4, names, " "); i > 0; i--)
        print (names[i] ~ /^MPIX_/ ? "" : "MPI_") names[i], class
}' "$source_root/docs/mpi-calls.md" | sort >documented
sed -E 's/_c / /; s/^MPIX(_[A-Za-z_]*_init routed)/MPI\1/' table | cut -d' ' -f1,2 | sort -u >classes
missing=$(grep -v ' local$' classes | comm -23 - documented)
[ -z "$missing" ] || fail "docs/mpi-calls.md lacks or misclasses: $missing"
wrong=$(grep ' local$' classes | join - documented)
[ -z "$wrong" ] || fail "docs/mpi-calls.md lists local calls: $wrong"
