#!/usr/bin/env bash
# A Python script, which loads MPI late and asks for threads.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

python=$(python_with_mpi4py)
need "$python" python3-mpi4py

said=$(on_line --stats stats.json -- "$python" -m mpi4py "$source_root/tests/interpose/script.py")
[ "$said" = 'passed on 4' ] || fail "the script said: $said"
expect_json stats.json '.bytes > 1200000'

ptcube cost --embedding line.json --clock virtual --compute 0 --stats recorded.json -o cost.json -- \
    "$python" "$source_root/tests/interpose/script.py"
expect_json cost.json '.complete and .timed_by == "replay"'
expect_json recorded.json '.bytes > 1200000'

said=$(on_line --clock virtual --latency 100s -- "$python" "$source_root/tests/interpose/script.py")
[ "$said" = 'passed on 4 in virtual time' ] || fail "on the virtual clock the script said: $said"
