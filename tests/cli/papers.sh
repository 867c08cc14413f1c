#!/bin/bash
# ptcube papers
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

ptcube papers --format json >claims.json
expect_json claims.json 'all(.claims[]; has("claim") and has("stated") and has("computed")
    and (.holds | type) == "boolean")'

# expect_claim CLAIM NETWORK [STATED, COMPUTED, HOLDS]
expect_claim() {
    expect_json claims.json "[.claims[] | select((.claim | startswith(\"$1\")) and .network == \"$2\")
        | [.stated, .computed, .holds]] == [$3]"
}
expect_claim "Theorem 1: dilation" pt:32x32 '[50, 50, true]'
expect_claim "Theorem 1: congestion" pt:8x8 '[40, 50, false]'
expect_claim "Theorem 1: 5n, read as round" pt:8x8 '[40, 40, true]'
expect_claim "Theorem 2: dilation" pt:16x8 '[26, 26, true]'
expect_claim "Theorem 2: congestion" pt:16x8 '[82, 100, false]'
expect_claim "Figure 4: the route from [0000,4] to [0100,4] has" pt:4x4 '[8, 6, false]'
expect_claim "Section 3.6: number of links" eeh:1,1,2 '[180, 144, false]'
expect_claim "Section 3.6: number of links" xcube:3,2 '[180, 180, true]'
expect_claim "Theorem 3.1: diameter" eeh:1,2,2 '[7, 4, false]'
expect_claim "Section 3.7: tolerates k link" eeh:1,1,2 '[3, 2, false]'
expect_claim "Section 4: routing is optimal" eeh:1,1,2 '[0, 2, false]'
expect_claim "Table 2: the route from 043 to 060" eeh:1,1,2 '["043-04-06-060", "043-04-0-06-060", false]'

# The manual has a heading for the place of each claim that fails.
jq -r '[.claims[] | select(.holds | not) | .claim | split(":")[0] | split(",")[0]] | unique[]' \
    claims.json >places.txt
while read -r place; do
    grep -q "^### .*$place" "$source_root/docs/papers.md" || fail "docs/papers.md lacks $place"
done <places.txt

ptcube papers seo --format csv >seo.csv 2>/dev/null
expect_json claims.json "[.claims[] | select(.paper == \"seo\")] | length == $(grep -c '^seo,' seo.csv)"
! grep -q '^gui,' seo.csv || fail "papers seo shows the other paper"
expect_refusal "choose seo or gui" ptcube papers matic
