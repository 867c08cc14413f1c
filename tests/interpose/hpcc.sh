#!/usr/bin/env bash
# The HPC Challenge suite on four ranks, with a tiny problem.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"
need_mpi_program hpcc hpcc

"$source_root/scripts/hpcc-input" 100 2 2 >hpccinf.txt
on_line --stats stats.json -- hpcc
grep -qx 'Success=1' hpccoutf.txt || fail "$(grep -iE 'fail|success' hpccoutf.txt)"
grep -qx 'CommWorldProcs=4' hpccoutf.txt || fail "hpcc did not see four ranks"
expect_json stats.json '.messages > 1000 and .hops > .messages'
