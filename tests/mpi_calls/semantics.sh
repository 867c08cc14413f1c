#!/usr/bin/env bash
# The test programs for windows, intercommunicators, persistent collectives and files.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/../interpose/common.sh"

for clock in wall virtual; do
    on_line --quiet --timeout 60s --clock $clock -- mpi_calls_windows
    on_line --quiet --timeout 60s --clock $clock -- mpi_calls_objects
done

ptcube run --machine cube:1 --quiet --timeout 60s --progress thread -- mpi_calls_scenes many-accesses

# Unlike Open MPI's own I/O layer, ROMIO calls the public functions of MPI.
if ! with_mpich; then # whose only layer it is
    romio=$(ompi_info --parsable | sed -nE 's/^mca:io:(romio[0-9]*):.*/\1/p' | sort -u)
    OMPI_MCA_io=${romio:-ompio} on_line --quiet --timeout 60s -- mpi_calls_objects
fi
