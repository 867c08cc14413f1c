#!/usr/bin/env bash
# two_mpis.sh OPEN-MPI-BUILD MPICH-BUILD: each build refuses the other's programs, and replays the
# other's recordings. scripts/check-mpich and check-conda-mpi run this.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"
declare -A builds=(['Open MPI']=$1 [MPICH]=$2) others=(['Open MPI']=$2 [MPICH]=$1)

for mpi in "${!builds[@]}"; do
    ptcube=${builds[$mpi]}/bin/ptcube
    for command in 'run --machine cube:1' 'record -n 2 -o refused.ptrec'; do
        # shellcheck disable=SC2086 # it is several words
        expect_refusal "this ptcube was built with $mpi" \
            "$ptcube" $command -- "${others[$mpi]}/tests/launch_size"
    done

    "$ptcube" record --quiet -n 4 --repeat 1 -o "$mpi.ptrec" -- \
        "${builds[$mpi]}/examples/fft" 6 2 >/dev/null
    "${others[$mpi]}/bin/ptcube" replay "$mpi.ptrec" --machine mesh:1x6 --compute 0 --format json |
        jq '[.results[] | {messages, seconds}]' >"$mpi.json"
    expect_json "$mpi.json" 'all(.messages > 0 and .seconds > 0)'
done
diff 'Open MPI.json' MPICH.json || fail "the two recordings of one program differ"
