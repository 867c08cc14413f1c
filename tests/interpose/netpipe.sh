#!/usr/bin/env bash
# NetPIPE's integrity check, over three hops.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"
need_mpi_program NPopenmpi netpipe-openmpi

echo '{"format_version": 1, "machine": "mesh:1x4", "guest": "cube:1", "placement": [3, 0],
       "routes": [[3, 2, 1, 0]]}' >far.json
expect_status 0 ptcube run --embedding far.json --stats stats.json -- NPopenmpi -i -n 3 -u 1048576
[ "$(grep -c 'Integrity check passed' said)" -ge 30 ] || fail "too few checks passed: $(cat said)"
! grep -qi 'failed' said || fail "$(cat said)"
expect_json stats.json '.hops == 3 * .messages and .bytes > 1000000'
