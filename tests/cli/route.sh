#!/bin/bash
# ptcube route
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

ptcube route --machine pt:4x4 '[0000,4]' '[0100,4]' --format json --svg route.svg >labels.json
expect_json labels.json '.nodes == [4, 0, 1, 14, 10, 11, 24] and .hops == 6 and .neighbours
    and [.routes[].routing] == ["embedding", "shortest path"] and .labels[3] == "(1,0,4)"'
[ "$(xmllint --xpath "count(//*[@class='route'])" route.svg)" = 2 ] || fail "routes not drawn"
ptcube route --machine pt:4x4 44 4 --format json >back.json
expect_json back.json '.nodes == [24, 11, 10, 14, 1, 0, 4]'
ptcube route 3 3 --format json >same.json
expect_json same.json '.nodes == [3] and .hops == 0'
ptcube route 0 2 --format json >apart.json
expect_json apart.json '.nodes == [0, 1, 2] and (.neighbours | not)'

ptcube route --machine pt:4x4 --fail 1-14 4 44 --format json >detour.json
expect_json detour.json '.nodes[0] == 4 and .nodes[-1] == 24 and (.nodes | indices([1, 14])) == []'

# The EEH paper's routing keeps off the controller within a module; the shortest path does not.
ptcube route --machine eeh:1,1,2 040 046 --format json >local.json
expect_json local.json '.between == "nodes" and [.routes[].hops] == [4, 2]
    and .routes[1].labels == ["040", "04", "046"]'
ptcube route --machine xcube:3,2 --nodes 35 48 >table.txt
grep -q "paper's routing  *3  043 04 06 060" table.txt || fail "wrong route: $(cat table.txt)"
ptcube route --machine xcube:3,2 --fail 68-70 043 060 --format json >cut.json
expect_json cut.json '[.routes[].routing] == ["shortest path"] and .hops == 4 and (.notes | length) == 1'

# Between vertices that are no neighbours, the answer is what a message does.
ptcube route --machine eeh:1,1,2 --effort 100 0 63 --format json >vertices.json
expect_json vertices.json '.routing == "shortest path" and (.routes | length) == 2'

expect_refusal "expected FROM TO" ptcube route 1
expect_refusal "'40'" ptcube route 0 40
expect_refusal "add --nodes" ptcube route --machine pt:3x2 0 45
expect_refusal "--guest" ptcube route --nodes --guest cube:3 0 1
expect_refusal "7" ptcube route --nodes --fail 7 0 7
expect_refusal "'099' is not in eeh:1,1,2" ptcube route --machine eeh:1,1,2 043 099
