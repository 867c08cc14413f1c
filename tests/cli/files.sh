#!/bin/bash
# What all commands owe to the user's files.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

printf '1 2\n2 3\n3 4\n' >line.txt
ptcube embed --machine line.txt --guest mesh:4 --effort 2000 --save saved.json >/dev/null

# No output replaces an input or another output.
sha256sum line.txt saved.json >sums
refuse() { expect_refusal "two purposes" ptcube "$@"; }
refuse info pt:2x2 line.txt -o ./line.txt
refuse info --machine file:line.txt -o line.txt
refuse export line.txt -o line.txt
refuse embed --machine "FILE: line.txt" --save line.txt
refuse embed --guest line.txt --svg line.txt
refuse embed --save new.json -o ./new.json
refuse route 0 1 --embedding saved.json -o saved.json
refuse bench barrier --machine line.txt --samples line.txt
refuse run --embedding saved.json --stats saved.json -- true
refuse sweep barrier --machine line.txt --folder runs -o line.txt
sha256sum --quiet --check sums || fail "an input was changed"
ptcube embed --embedding saved.json --save saved.json >/dev/null

mkfifo pipe
expect_refusal "is a pipe" ptcube embed --machine pipe
expect_refusal "is a pipe" ptcube route 0 1 --embedding pipe
ptcube info file:<(cat line.txt) -o piped.json
expect_json piped.json '.nodes == 4'

# A file that starts at 1 keeps its numbers, in what is read and in what is written.
expect_json saved.json '(.placement | sort) == [1, 2, 3, 4] and
    (.machine_graph.links | sort) == [[1, 2], [2, 3], [3, 4]]'
ptcube route --machine line.txt --nodes 4 2 -o route.json
expect_json route.json '.from == 4 and .to == 2 and .nodes == [4, 3, 2]'
cat >typed.json <<'END'
{"format_version": 1, "machine": "file:line.txt", "guest": "cube:1", "placement": [1, 3],
 "routes": [[3, 2, 1]]}
END
ptcube route --embedding typed.json --fail 4 0 1 -o route.json
expect_json route.json '.nodes == [1, 2, 3]'
sed 's/3, 2, 1/3, 0, 1/' typed.json >zero.json
expect_refusal "passes node 0" ptcube embed --embedding zero.json
sed 's/3, 2, 1/3, 4, 1/' typed.json >leap.json
expect_refusal "from node 1 to node 4" ptcube embed --embedding leap.json
