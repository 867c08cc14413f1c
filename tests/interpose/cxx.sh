#!/usr/bin/env bash
# A C++ program, built by MPI's own compiler, with the C++ bindings where MPI still has them.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"
need_feature cxx

"${MPICC/mpicc/mpicxx}" -w -o program "$source_root/tests/interpose/program.cpp"
for clock in wall virtual; do
    [ "$(on_line --clock $clock --timeout 20 --stats $clock.json -- ./program)" = 'passed on 4' ] ||
        fail "on the $clock clock"
    expect_json $clock.json '.messages > 4 and .let_through == []'
done
expect_same_recorded virtual.json ./program
