#!/usr/bin/env bash
# Users' programs under SimGrid.
# shellcheck source=tests/launch/common.sh
source "$(dirname "$0")/common.sh"
here=$source_root/tests/launch

simulate() {
    on_line --simulate --quiet "$@"
}

ptcube cc -O2 "$here/simulated.c" -o scenes
ptcube cc -O2 "$here/size.c" -o size
ptcube cc -O2 "$source_root/examples/fft.c" -o fft -lm

expect_output "4[--help][][a  * b][:][--cfg=x][--]" simulate -- ./size --help '' 'a  * b' : --cfg=x --
expect_output 3 simulate -n 3 -- ./size
simulate -- scenes own -n 5
simulate --stats left.json -- ./scenes leave
expect_json left.json '.program == "./scenes"'

# A rank's copy holds neither the engine nor calls that the program never makes.
nm fft >symbols
grep -q ' MPI_Sendrecv$' symbols || fail "nm lists none of the program's calls"
! grep -E ' (ptc_engine_run|MPI_Win_fence|ptc_serve_MPI_File_open)$' symbols || fail "each rank has these"

# Only the program's ranks start, and it may use a name that ptcube has inside.
cat >early.c <<'END'
#include <stdio.h>
void ptc_network_destroy(void) { puts("started"); }
__attribute__((constructor)) static void start(void) { ptc_network_destroy(); }
END
ptcube cc "$here/size.c" early.c -o early
expect_output 3,started,started,started ptcube run --simulate --quiet --machine pt:2x2 -n 3 -- ./early

# The same messages as on real ranks, in the same time as on the virtual clock.
for variant in routed direct; do
    options=(--machine mesh:3x4 --guest cube:3 --embedding standard --variant "$variant" --compute 0 --quiet)
    ptcube run --simulate "${options[@]}" --stats simulated.json -- fft 14
    ptcube run --clock virtual "${options[@]}" --stats virtual.json -- launch_fft 14
    jq -s . simulated.json virtual.json >both.json
    expect_json both.json '(map(.clock) == ["simulated", "virtual"]) and .[0].program == "fft" and
        .[0].seconds == .[1].seconds and
        (map([.messages, .bytes, .hops, .traffic, .links, .collectives]) | .[0] == .[1])'
done
ptcube run --simulate "${options[@]}" --stats again.json -- fft 14
cmp <(jq 'del(.wall_seconds)' simulated.json) <(jq 'del(.wall_seconds)' again.json) ||
    fail "two simulations without computation differ"

# With its header, each has 8,000 bytes. On a shared link they would arrive together.
expect_output 0.80 simulate --compute 0 -- scenes queue
# 40 us of payload and three latencies: no message waits for credit to come back over the two hops.
simulate --compute 0 -- scenes flood >flood.json
expect_json flood.json '. > 43 and . < 45'

waited=$(simulate --compute 0 -- scenes receive wait)
expect_output "$waited" simulate --compute 0 -- scenes receive test
expect_output "$waited" simulate --compute 0 -- scenes receive probe

# The route from rank 3 to rank 0 crosses the two ranks that compute.
ptcube run --simulate --machine mesh:1x4 --guest mesh:1x4 --embedding standard --compute 3 \
    --stats busy.json -- scenes busy >took
expect_json busy.json '.compute == 3 and .compute_seconds >= 0.03 and .seconds >= 0.03'
expect_json took '. > 1e-5 and . < 0.02'

expect_status 7 simulate --stats failed.json -- scenes fail
expect_json failed.json '.ranks == 4'
expect_status 9 simulate --stats failed.json -- scenes abort
expect_said 'rank 1 called MPI_Abort'
[ ! -e failed.json ] || fail "earlier statistics could pass for those of an aborted run"
expect_status 5 simulate -- scenes unfinished
expect_said 'rank 1 exited with status 5 without calling MPI_Finalize'
expect_status 1 simulate -- scenes deadlock
expect_said 'rank 0, in MPI_Recv, waits for a message from rank 1 with tag 7'
expect_status 13 simulate -n 2 -- scenes mismatch
expect_said 'disagree about the call or its size'
expect_said 'rank 1, in MPI_Bcast'
! grep -q errhandler said || fail "a call that the program never made is blamed: $(cat said)"
expect_status 1 simulate -- scenes port
expect_said 'called MPI_Open_port.*--clock virtual'
expect_status 1 simulate -- ./size >/dev/full
expect_said 'standard output'

expect_refusal 'build it with ptcube cc' simulate -- launch_size
expect_refusal 'add --simulate' on_line -- ./size
expect_refusal 'ptcube run --simulate' ./size
expect_refusal 'static library' ptcube cc -shared "$here/size.c"
expect_refusal 'cannot follow --per-node' ptcube run --machine cube:1 --per-node 2 --dry-run -- launch_size
expect_refusal 'for real ranks' simulate --clock virtual -- ./size
expect_refusal 'ptcube cc' ptcube run --machine pt:64x64 -- launch_size
# There is no room here to build its networks.
for command in 'run ./size' 'bench barrier'; do
    (ulimit -d 100000 && expect_refusal 'has 1600000 nodes' \
        ptcube "${command% *}" --simulate --machine pt:400x400 "${command#* }")
done
expect_refusal 'cube:14 has 16384 nodes' ptcube cost --simulate --machine pt:48x48 -- ./size

# The C API.
ptcube cc "$source_root/examples/dimension_exchange.c" -o exchange -lptcube
expect_output 'The 32 vertex numbers add up to 496.' \
    ptcube run --simulate --compute 0 --quiet --stats routed.json -- exchange
ptcube run --simulate --compute 0 --guest cube:5 --variant direct --stats direct.json -- exchange
# Five exchanges of 8 bytes and a header of 24, at 10 GB/s.
expect_json direct.json '.messages == 160 and .hops == 160 and (.seconds - 5.016e-6 | fabs < 1e-9)'
expect_json routed.json '.messages == 160 and .hops > 160 and .seconds > 1e-5'
expect_status 1 ptcube run --simulate --machine pt:4x4 -- exchange
expect_said "sets 'pt:2x2', but the command line has --machine pt:4x4"
expect_status 1 ptcube run --simulate --variant direct -- exchange
expect_said 'add --machine pt:2x2 --guest cube:5'
