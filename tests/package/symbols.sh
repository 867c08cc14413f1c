#!/usr/bin/env bash
# symbols.sh NM SHARED STATIC: both libraries export the headers' PTC_API functions and no more.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"
nm=$1 shared=$2 static=$3

sed -nE 's/^PTC_API [^(]*\b(ptc_[a-z0-9_]+)\(.*/\1/p' "$source_root"/*/include/ptcube/*.h |
    sort >declared
grep -qx ptc_runtime_create declared || fail "found no declarations"

exported() {
    "$nm" --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort
}
diff declared <(exported --dynamic "$shared") || fail "the shared library differs from the headers"
diff declared <(exported "$static") || fail "the static library differs from the headers"

for header in "$source_root"/*/include/ptcube/*.h; do
    name=$(basename "$header")
    [ "$name" = ptcube.h ] ||
        grep -qF "<ptcube/$name>" "$source_root/collectives/include/ptcube/ptcube.h" ||
        fail "ptcube.h leaves out $name"
done
