#!/usr/bin/env bash
# No two source folders include each other, even by way of a third, and SimGrid stays in its own.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

# includes ROOT LAYER...: "FOLDER USED-FOLDER FILE HEADER" for each include that leaves its folder.
includes() (
    cd "$1"
    shift
    find "$@" -name '*.[ch]' -o -name '*.cc' -o -name '*.def' | awk -v layers="$*" '
        function folder(path) { sub("/[^/]*$", "", path); return path }
        function tidy(path) { while (sub("[^/]+/[.][.]/", "", path)) continue; return path }
        function find(file, name,    own, places, count, i) {
            own = substr(file, 1, index(file, "/") - 1)
            count = split(folder(file) " " own " " layers, places, " ")
            for (i = 1; i <= count; i++)
                if (tidy(places[i] "/" name) in files) return tidy(places[i] "/" name)
            return file
        }
        { files[$0] }
        END {
            for (file in files) {
                while ((getline line <file) > 0) {
                    if (line !~ /^# *include "/ || split(line, parts, "\"") < 3) continue
                    header = find(file, parts[2])
                    if (folder(header) != folder(file))
                        print folder(file), folder(header), file, header
                }
                close(file)
            }
        }'
)

# Reads those lines, and prints the ones that make a loop.
check() {
    sort >includes.txt
    cut -d' ' -f1,2 includes.txt | LC_ALL=C tsort >/dev/null 2>loops.txt && return
    awk 'NR == FNR { looped[$2]; next }
         $1 != $2 && $1 in looped && $2 in looped { print $3 " includes " $4 }' loops.txt includes.txt
    return 1
}

mkdir -p sample/{a,b,b/c}
echo '#include "b.h"' >sample/a/a.h
echo '#include "c/c.h"' >sample/b/b.h
touch sample/b/c/c.h
includes sample a b | check || fail "a chain of folders was taken for a loop"
echo '#include "a.h"' >sample/b/c/c.h
! includes sample a b | check >/dev/null || fail "a loop of three folders went unnoticed"

mapfile -t layers < <(sed -n 's/^add_subdirectory(\(.*\))$/\1/p' "$source_root/CMakeLists.txt")
includes "$source_root" "${layers[@]}" |
    check || fail "these folders include each other"

# No two headers give one name to different types.
(cd "$source_root" && grep -rhoE --include '*.h' '^(typedef )?(struct|enum) ptc_[a-z_]+ \{' "${layers[@]}") |
    grep -oE 'ptc_[a-z_]+' | sort | uniq -d >namesakes.txt
[ ! -s namesakes.txt ] || fail "two types have each of these names: $(xargs <namesakes.txt)"

# What differs under SimGrid is in folders named simgrid, which the build takes in place of others.
if (cd "$source_root" && grep -rnE --exclude-dir simgrid '^ *# *(include <(simgrid|xbt|smpi)/|(el)?if.*(_SIMULATED|SIMGRID|SMPI)\b)' "${layers[@]}"); then
    fail "these lines belong in a simgrid folder"
fi
