#!/usr/bin/env bash
# The suites of MPI's rules. Running them without the library too shows that they ask the right thing.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

# MPICH itself will not cancel a persistent receive that is complete, and raises MPI_Waitall's errors
# on the world. Version 4.0 also gives a new communicator's messages to a freed one.
mpi_breaks() {
    { [ "$1" = point_to_point ] && with_mpich; } || { [ "$1" = communicators ] && with_mpich_4_0; }
}

for suite in point_to_point communicators threads; do
    mpi_breaks $suite || WITHOUT_PTCUBE=1 launch 4 "interpose_$suite"
    on_line -- "interpose_$suite"
    ON_THE_ENGINE=1 on_line --clock virtual -- "interpose_$suite"
    on_line --progress thread -- "interpose_$suite"
done

# With threads, an exception leaves MPICH itself holding its lock. cxx.sh throws without them.
if ! with_mpich && has_feature cxx; then
    on_line --timeout 20 --allow-unsupported --stats thrown.json -- interpose_throwing
    expect_json thrown.json '[.collectives[] | [.operation, .calls]] == [["barrier", 6]]'
fi
