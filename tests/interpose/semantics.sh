#!/usr/bin/env bash
# The suites of MPI's rules. Running them without the library too shows that they ask the right thing.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

for suite in point_to_point communicators threads; do
    launch 4 "interpose_$suite"
    on_line -- "interpose_$suite"
    on_line --progress thread -- "interpose_$suite"
done
