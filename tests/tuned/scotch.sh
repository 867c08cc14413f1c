#!/bin/bash
# Mappings go to and from Scotch itself.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

PTCUBE=ptcube "$source_root/scripts/compare-scotch" pt:2x2 >table.md
grep -q '^| pt:2x2 | 5 / 2.20 / 10 | ' table.md || fail "no row for pt:2x2: $(cat table.md)"

# Scotch measures our mapping by its own distances, which are exact on a torus.
ptcube export cube:6 -o guest.grf
ptcube embed --machine torus:16x4 --guest cube:6 --objective mean --effort 100000 \
    --save tuned.map -o tuned.json
echo 'torus2D 16 4' >machine.tgt
hops=$(gmtst guest.grf machine.tgt tuned.map | sed -n 's/.*CommDilat=.*(\([0-9]*\)).*/\1/p')
expect_json tuned.json "(.mean_dilation * .edges | round) == $hops"
