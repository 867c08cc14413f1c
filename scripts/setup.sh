# shellcheck shell=bash
# Sourced by the other scripts: installing Debian packages, and building.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${PTCUBE_BUILD_DIR:-$root/build}

build_packages=(gcc libc6-dev make cmake pkg-config libopenmpi-dev openmpi-bin libhwloc-dev
    libjansson-dev)
# The fast local sort, simulation, charts, GraphML, OTF2 and call sites. The product builds without
# them.
feature_packages=(g++ libhwy-dev libsimgrid-dev gnuplot-nox libxml2-dev libopen-trace-format2-dev
    libdw-dev)
# shellcheck disable=SC2034 # scripts/test uses it
test_packages=(libcunit1-dev libjson-c-dev jq libxml2-utils iproute2 procps groff-base scotch
    gfortran locales hpcc netpipe-openmpi python3-mpi4py python3-h5py-mpi otf2-tools eztrace)

missing_packages() {
    local package
    for package in "$@"; do
        # shellcheck disable=SC2016 # the braces are dpkg-query's
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            echo "$package"
    done
}

# install_packages PACKAGE...: as root installs those that are missing; otherwise names them and
# fails. Where there is no apt, CMake says what it cannot find.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local missing
    mapfile -t missing < <(missing_packages "$@")
    if [ ${#missing[@]} -eq 0 ]; then
        return 0
    elif [ "$(id -u)" -ne 0 ]; then
        echo "Missing: ${missing[*]}" >&2
        echo "Install with: sudo apt-get install ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            "${missing[@]}" >/dev/null
}

# set_up [PACKAGE...]: installs what building needs, and the optional packages if it may. Without
# root it goes on if it can, since a cluster's MPI is seldom a package.
set_up() {
    install_packages "${build_packages[@]}" "${feature_packages[@]}" "$@" ||
        echo "Trying to go on without them." >&2
}

# configure [CMAKE-OPTION...]
configure() {
    cmake -S "$root" -B "$build" --log-level=WARNING "$@" >/dev/null || exit 2
}

compile() {
    echo "Building in $build" >&2
    cmake --build "$build" --parallel "$(nproc)" >/dev/null
}

# test_quickly_with MPICC: builds against that MPI, and runs the tests that need few ranks.
test_quickly_with() {
    local tests=(bench_results collectives_api cost launch_escapes launch_launchers placement_live
        'interpose_(calls|command|cxx|fortran|let_through|mpi4|semantics|settings)'
        'mpi_calls_(differential|fortran|python|semantics)' 'record_(command|fortran)'
        'runtime_(named|semantics)')
    configure -DMPI_C_COMPILER="$1" -DPTCUBE_WERROR=ON -DPTCUBE_SIMULATION=OFF \
        -DPTCUBE_HIGHWAY=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O0 -Wno-format-truncation'
    compile
    (cd "$build" && IFS='|' && ctest --output-on-failure --no-tests=error -R "^(${tests[*]})")
}
