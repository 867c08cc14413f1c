# shellcheck shell=bash
# Sourced by this folder's scripts, whose first argument is the folder of the test programs.
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"
PATH="${1:?}:$PATH"
# Naming the transports spares each rank a search for network cards.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0
# These tests are of the real relays unless they say otherwise, however few the cores.
export PTCUBE_CLOCK=wall

# Four ranks on a line of six nodes: 2 - 0 - relay - 3 - 1 - relay. Routes cross a node that only
# relays and nodes that run the program, and vertex 0 is not on node 0.
cat >line.json <<'END'
{"format_version": 1, "machine": "mesh:1x6", "guest": "cube:2", "placement": [1, 4, 0, 3],
 "routes": [[1, 2, 3, 4], [1, 0], [4, 3], [0, 1, 2, 3]]}
END

# on_line OPTION... -- PROGRAM...
on_line() {
    ptcube run --embedding line.json "$@"
}

# expect_same_recorded STATISTICS PROGRAM...: `cost` records it, and finds that run's traffic.
expect_same_recorded() {
    ptcube cost --embedding line.json --clock virtual --compute 0 --timeout 20 --stats recorded.json \
        -o cost.json -- "${@:2}"
    expect_json cost.json '.complete and .timed_by == "replay"'
    expect_json recorded.json "[.messages, .bytes] == $(jq -c '[.messages, .bytes]' "$1")"
}

# need COMMAND PACKAGE: skips the test where a third party's program is not installed.
need() {
    command -v "$1" >/dev/null || skip "install $2"
}

# Prints "none" if no interpreter has an mpi4py that is built on ptcube's MPI.
python_with_mpi4py() {
    local candidate module
    for candidate in /usr/bin/python3 python3; do
        module=$("$candidate" -c 'import mpi4py; mpi4py.rc.initialize = False
from mpi4py import MPI; print(MPI.__file__)' 2>/dev/null) || continue
        if [ "$(libraries_of_mpi "$module")" = "$(mpi_library_of ptcube-bench)" ]; then
            echo "$candidate"
            return
        fi
    done
    echo none
}

with_mpich_4_0() {
    [[ $("$MPICC" -v 2>/dev/null) == *'MPICH version 4.0'* ]]
}

# The Fortran compiler of the MPI that ptcube was built with.
mpifort() {
    command "${MPICC/mpicc/mpifort}" "$@"
}

need_fortran() {
    need "$(mpifort -show 2>/dev/null | cut -d' ' -f1)" gfortran
}

libraries_of_mpi() {
    ldd "$1" | awk '$1 ~ /^libmpi(ch)?\.so/ { print $3 }' | xargs -r realpath
}

mpi_library_of() {
    libraries_of_mpi "$(command -v "$1")"
}

# need_mpi_program COMMAND PACKAGE: also skips where it was built for another MPI than ptcube.
need_mpi_program() {
    need "$@"
    [ "$(mpi_library_of "$1")" = "$(mpi_library_of ptcube-bench)" ] || skip "$1 uses another MPI"
}

# expect_status STATUS COMMAND...: its standard error is left in `said`.
expect_status() {
    local wanted=$1 status=0
    shift
    "$@" 2>said || status=$?
    [ "$status" -eq "$wanted" ] || fail "'$*' exited with $status, not $wanted: $(head -c 2000 said)"
}

expect_said() {
    grep -qE -- "$1" said || fail "expected '$1' in: $(head -c 2000 said)"
}

# ends_early STATUS COMMAND...: Hydra mixes in the statuses of the ranks that it then kills.
ends_early() {
    if with_mpich; then
        ! "${@:2}" >/dev/null 2>said || fail "'${*:2}' succeeded"
    else
        expect_status "$@"
    fi
}
