#!/usr/bin/env bash
# ptcube run and ptcube wrap, as users meet them.
# shellcheck disable=SC2016 # the dollars are for jq and for the program
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"

# On the line, 0->1 and 2->3 are edges with 3 hops, and 1->2 and 3->0 are 4 and 2 hops apart.
expect_status 0 on_line --stats 'the stats.json' -- interpose_scenes shift 1
mv 'the stats.json' routed.json
expect_json routed.json '.format_version == 1 and .ranks == 4 and .processes == 6 and .seconds > 0
    and .messages == 40 and .bytes == 40000 and .hops == 120 and .hop_bytes == 120000
    and .neighbour_share == 0.5 and ([.links[].bytes] | add) == .hop_bytes
    and [.hop_histogram[] | [.hops, .messages]] == [[2, 10], [3, 20], [4, 10]]
    and .traffic[1] == {from: 1, to: 2, messages: 10, bytes: 10000, hops: 4}
    and .links[2] == {from: 1, to: 2, messages: 20, bytes: 20000, busy_seconds: null}
    and .clock == "wall" and .wall_seconds > 0 and .compute_seconds == null and .figures == null'
expect_said 'messages by hops +2: 10 +3: 20 +4: 10'
expect_said '50.0% of messages'
expect_said 'busiest links +1->2: 20000 B'

ptcube report routed.json --output routed.html
grep -q '<svg' routed.html || fail "the report does not draw the links"

# Open MPI's own record of who sent to whom: only the processes of linked nodes.
if with_mpich; then
    expect_refusal 'is for Open MPI' on_line --mca pml=ob1 -- interpose_scenes sum
else
    on_line --quiet --mca pml=ob1,monitoring --mca pml_monitoring_enable=2 \
        --mca pml_monitoring_enable_output=3 --mca pml_monitoring_filename="$PWD/seen" \
        -- interpose_scenes shift 1
    awk '$1 == "E" && $2 != $3 { print "[" $2 "," $3 "]" }' seen.*.prof | jq -s 'sort' >seen.json
    expect_json seen.json ". == $(jq -c '.node_ranks as $r | [.links[] | [$r[.from], $r[.to]]] | sort' routed.json)"
fi

# The user's own launcher, with a surplus rank; then with variables alone.
launch 7 ptcube wrap --embedding line.json --variant direct --stats direct.json -- \
    interpose_scenes shift 1
expect_json direct.json '.variant == "direct" and .messages == 40 and .hops == 60'
library=$(ptcube wrap printenv LD_PRELOAD)
launch 4 env PTCUBE_MACHINE=cube:2 PTCUBE_ALGORITHM=allreduce=recursive-doubling \
    PTCUBE_STATS=sum.json ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 \
    LD_PRELOAD="$library" interpose_scenes sum
expect_json sum.json '.messages == 8 and .collectives ==
    [{operation: "allreduce", algorithm: "recursive-doubling", calls: 1,
      sizes: [{bytes: 4, calls: 1, members: 4, root: 0}]}]'
expect_refusal 'needs 6 ranks' launch 3 ptcube run --embedding line.json interpose_scenes sum
expect_refusal sideways launch 2 ptcube wrap --variant sideways interpose_scenes sum

# Tuning for the program's own traffic.
ptcube run --quiet --machine mesh:1x6 --guest routed.json --stats tuned.json -- \
    interpose_scenes shift 1
expect_json tuned.json '.embedding == "tuned" and .hop_bytes == 60000'

echo hello | on_line --quiet --placement random --stats dealt.json interpose_scenes echo '--a $b' \
    2>said | sort >echoed
expect_json dealt.json '.environment.placement.policy == "random" and .node_ranks[1] == 0
    and (.node_ranks | sort) == [range(6)] and .node_ranks != [1, 0, 2, 3, 4, 5]'
printf '%d of 4, --a $b: hello\n' 0 1 2 3 | diff - echoed || fail "input or arguments were lost"
[ ! -s said ] || fail "--quiet said: $(cat said)"

expect_status 7 on_line -- interpose_scenes exit 7
expect_said "rank 1, which the launcher calls 4, exited with a failure"
ends_early 9 on_line --stats none.json -- interpose_scenes abort 9
expect_said "rank 1, which the launcher calls 4, called MPI_Abort"
[ ! -e none.json ] || fail "an aborted run left statistics"
ends_early 137 on_line -- interpose_scenes crash
ASAN_OPTIONS=handle_sigfpe=0 ends_early 136 on_line -- interpose_scenes fault
expect_said "rank 1, which the launcher calls 4, received a fatal signal"
ends_early 1 on_line -- interpose_scenes desert
expect_said "rank 1, which the launcher calls 4, exited without calling MPI_Finalize"
ends_early 15 on_line -- interpose_scenes truncation
expect_said 'in MPI_Sendrecv: (MPI_ERR_TRUNCATE|Message truncated)'
for progress in calls thread; do
    ends_early 1 on_line --timeout 0.2 --progress $progress -- interpose_scenes hang
    expect_said 'in MPI_Recv: .*waited 0.2 s'
done
ends_early 1 on_line --timeout 0.2 -- interpose_scenes busy-relays flag
expect_said 'use --progress thread'
on_line --progress thread -- interpose_scenes busy-relays flag

expect_refusal "uses 'Other MPI 1.0'" ptcube run --machine cube:1 interpose_other_mpi
expect_refusal no-such-program on_line -- no-such-program
expect_refusal nowhere on_line --stats nowhere/stats.json -- interpose_scenes sum
expect_refusal quickest on_line --algorithm quickest -- interpose_scenes sum
expect_refusal "no sort" on_line --algorithm sort=bitonic -- interpose_scenes sum
expect_refusal cube:6 ptcube run --machine pt:2x2 --guest cube:6 -- interpose_scenes sum
expect_refusal --force ptcube run --machine pt:64x64 -- interpose_scenes sum
ptcube run --dry-run --fail 7 --fail 12-13 --guest cube:5 -- interpose_scenes sum >printed
grep -q -- '-n 40 .* wrap .*--fail=7,12-13.* -- interpose_scenes sum$' printed || fail "$(cat printed)"
