#!/usr/bin/env bash
# MPI-4's point-to-point calls, where the MPI library has them.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

expect_same_traffic() {
    expect_json "$1" ".let_through == [] and .bytes > 4000000
        and [.bytes, .messages] == $(jq -c '[.bytes, .messages]' "$2")"
}

on_line --timeout 20 --clock wall --stats wall.json -- interpose_mpi4
on_line --timeout 20 --clock virtual --stats virtual.json -- interpose_mpi4
expect_same_traffic wall.json virtual.json

export TO_RECORD=1
on_line --timeout 20 --clock wall --stats wall.json -- interpose_mpi4
ptcube record -n 4 --timeout 20 -o mpi4.ptrec -- interpose_mpi4
ptcube replay --embedding line.json --stats replayed.json mpi4.ptrec
expect_same_traffic wall.json replayed.json
