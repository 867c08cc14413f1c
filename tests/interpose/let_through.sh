#!/usr/bin/env bash
# Calls that the machine does not carry stop the job, or on request are counted.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

for case in window:MPI_Win_allocate file:MPI_File_open intercommunicator:MPI_Intercomm_create; do
    expect_status 1 on_line -- interpose_scenes "${case%:*}" digits
    expect_said "called ${case#*:}, .*--allow-unsupported"
done

expect_status 0 on_line --allow-unsupported --stats stats.json -- \
    interpose_scenes all-unsupported digits
[ "$(cat digits)" = 0123 ] || fail "the file holds $(cat digits)"
expect_said 'let through +MPI_Put: 4'
expect_json stats.json '.let_through | map({(.call): .calls}) | add == {
    MPI_Win_allocate: 4, MPI_Win_fence: 8, MPI_Put: 4, MPI_Win_free: 4,
    MPI_File_open: 4, MPI_File_iwrite_at: 4, MPI_File_close: 4,
    MPI_Intercomm_create: 4, MPI_Intercomm_merge: 4, MPI_Allreduce: 8}'
