#!/usr/bin/env bash
# Calls that the machine does not carry stop the job, or on request are counted.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

for case in shared-window:MPI_Win_allocate_shared port:MPI_Open_port; do
    expect_status 1 on_line -- interpose_scenes "${case%:*}"
    expect_said "called ${case#*:}, .*--allow-unsupported"
done

# MPICH has ports over libfabric, but not over UCX.
export MPIR_CVAR_CH4_NETMOD=ofi FI_TCP_IFACE=lo
if with_mpich && [[ $("$(dirname "$MPICC")/mpichversion" --device) != *ofi* ]]; then
    unset MPIR_CVAR_CH4_NETMOD
    expect_status 0 on_line --allow-unsupported -- interpose_scenes shared-window
    expect_said 'let through +MPI_Put: 4'
    exit
fi
expect_status 0 on_line --allow-unsupported --stats stats.json -- interpose_scenes all-unsupported
expect_said 'let through +MPI_Put: 4'
expect_json stats.json '.let_through | map({(.call): .calls}) | add == {
    MPI_Win_allocate_shared: 4, MPI_Win_fence: 8, MPI_Put: 4, MPI_Win_free: 4, MPI_Open_port: 1,
    MPI_Comm_accept: 2, MPI_Comm_connect: 2, MPI_Intercomm_merge: 4, MPI_Allreduce: 8}'
