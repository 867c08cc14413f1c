#!/usr/bin/env bash
# A Fortran program, through each of MPI's three bindings.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"
need_fortran

for binding in WITH_INCLUDE WITH_MODULE WITH_F08; do
    first_index=1
    if [ $binding = WITH_F08 ] && with_mpich_4_0; then
        first_index=0 # its own MPI_Waitany counts as C does
    fi
    # mpif.h has no interfaces, so its buffers' types differ from call to call.
    mpifort -w -fallow-argument-mismatch "-D$binding" -DFIRST_INDEX=$first_index -o program \
        "$source_root/tests/interpose/program.F90"
    [ "$(on_line --stats stats.json -- ./program)" = 'passed on 4' ] || fail "with $binding"
    expect_json stats.json '.messages > 20 and (.collectives | length) == 2'
    timed=$(on_line --quiet --clock virtual --latency 100s -- ./program)
    [ "$timed" = $'passed on 4\nMPI_Wtime is virtual' ] || fail "with $binding: $timed"
done
expect_same_recorded stats.json ./program
