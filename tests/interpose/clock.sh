#!/usr/bin/env bash
# Programs on the virtual clock. With --compute 0 their times do not depend on the host.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/common.sh"
near='def near(wanted): . > 0.95 * wanted and . < 1.05 * wanted;'

on_line --clock virtual --latency 10ms --stats timing.json -- interpose_timing
expect_json timing.json '.processes == 4 and .compute == 1 and .compute_seconds > 0.26 and .compute_seconds < .seconds
    and .mean_compute_seconds < .compute_seconds / 3'

# Ten laps of a ring with 12 hops in 4 steps take 30 hops, and a link carries 2 messages a step.
PTCUBE_CLOCK=virtual expect_status 0 on_line --compute 0 --latency 1s --bandwidth 1MB/s \
    --stats shift.json -- interpose_scenes shift 1
expect_json shift.json "$near"'.clock == "virtual" and (.seconds | near(31)) and .compute_seconds == 0
    and .wall_seconds > 0 and .wall_seconds != .seconds and .notes == []
    and .figures == {latency_us: 1e6, bandwidth_bytes_us: 1, overhead_us: 0}
    and (.links[2].busy_seconds | near(0.02))'
expect_said 'elapsed +3[0-9.]+ s on the virtual clock'
expect_said 'waiting +3[0-9.]+ s a rank'
expect_said 'links busy .* the busiest 0.06'

launch 6 ptcube wrap --embedding line.json --clock virtual --compute 10 --stats work.json -- \
    interpose_scenes work 0.03
expect_json work.json "$near"'(.seconds | near(0.3)) and (.compute_seconds | near(0.3))'

# Ranks 1, 2 and 3 are 3, 1 and 2 hops from rank 0, and get tasks at rates to match.
on_line --clock virtual --compute 0 --quiet -- interpose_scenes tasks >first
launch 6 ptcube wrap --embedding line.json --clock virtual --compute 0 --quiet -- interpose_scenes tasks >again
diff first again || fail "two runs without computation differ"
shares=$(awk '{ got[$1]++ } END { print got[1], got[2], got[3] }' first)
[ "$shares" = "12 34 17" ] || fail "the ranks got $shares tasks"

order=$(on_line --clock virtual --compute 0 --quiet -- interpose_scenes epoch)
[ "$order" = 210 ] || fail "the atomics of an epoch came in the order $order"

got=$(on_line --clock virtual --compute 0 --quiet -- interpose_scenes late-cancel)
[ "$got" = '1: 0 1 2' ] || fail "a cancel that came first left: $got"
on_line --clock virtual --quiet --timeout 20 -- interpose_scenes overlap

expect_status 1 on_line --clock virtual -- interpose_scenes deadlock
expect_said 'rank 2, in MPI_Recv, waits for a message from rank 3 with tag 7$'

# With no clock named, ranks that outnumber the cores get the virtual one.
one_core=(env -u PTCUBE_CLOCK taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)")
for start in 'ptcube run' 'launch 4 ptcube wrap'; do
    # shellcheck disable=SC2086 # a command and its words
    expect_status 0 "${one_core[@]}" $start --embedding line.json --stats default.json -- interpose_scenes sum
    [ "$(grep -c 'timed on the virtual clock' said)" -eq 1 ] || fail "$start said: $(cat said)"
    expect_json default.json '.clock == "virtual"'
done

expect_status 0 on_line --latency 5us -- interpose_scenes sum
expect_said 'wall clock, which ignores --latency'
expect_refusal sundial on_line --clock sundial -- interpose_scenes sum
