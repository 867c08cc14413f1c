#!/usr/bin/env bash
# Random programs with windows, intercommunicators, persistent collectives and files give the same
# results and error classes with and without the machine. SEEDS and STEPS run more.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/../interpose/common.sh"
steps=${STEPS:-120}
export OMPI_MCA_coll=^tuned MPIR_CVAR_DEVICE_COLLECTIVES=none

# reference RANKS SEED: runs it under MPI alone, with windows in shared memory.
reference() {
    OMPI_MCA_osc=sm launch "$1" mpi_calls_random "$2" "$steps" reference >native
    [ "$(wc -l <native)" -eq $(($1 * steps)) ] || fail "the native run is incomplete"
}

# compare SEED OPTION...: with the results in `native`.
compare() {
    local seed=$1
    shift
    ptcube run --quiet --timeout 60s "$@" -- mpi_calls_random "$seed" "$steps" >emulated
    diff native emulated >difference || fail "seed $seed with $*: $(head -20 difference)"
}

for seed in ${SEEDS:-1}; do
    reference 4 "$seed"
    compare "$seed" --embedding line.json
    compare "$seed" --embedding line.json --progress thread --chunk 3000

    reference 7 "1$seed"
    compare "1$seed" --machine mesh:3x3 --guest cube:3 -n 7 --clock virtual
done
