#!/usr/bin/env bash
# `ptcube cost --simulate` records a program that `ptcube cc` built.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"
need_feature simulation
ptcube cc "$source_root/tests/cost/scenes.c" -o scenes
printf '2\n0 0\n1 2\n' >ends.map
line=(--simulate --machine mesh:3x1 --guest cube:1 --embedding ends.map --compute 0)

ptcube cost "${line[@]}" -o marked.json -- ./scenes marked
expect_json marked.json '.clock == "simulated" and .timed_by == "replay" and
    [.results[] | .messages, .hops] == [10, 10, 10, 20]'
ptcube cost "${line[@]}" -o live.json -- ./scenes count runs
expect_json live.json '.timed_by == "live" and (.results[1].dilation_cost - 2 | fabs) < 0.01'

# A replay would wait for several polled things in the recorded order, which need not be this one's.
ptcube cost "${line[@]}" -o one.json -- ./scenes poll 1
expect_json one.json '.timed_by == "replay"'
ptcube cost "${line[@]}" --folder kept -o two.json -- ./scenes poll 2
expect_json two.json '.timed_by == "live" and any(.notes[]; test("polls for several"))'
for command in replay explain; do
    ptcube $command kept/recording.ptrec "${line[@]:1}" -o assumed.json
    expect_json assumed.json 'any(.notes[]; test("polls for several.*recorded order"))'
done

ptcube cost "${line[@]}" -o naps.json -- ./scenes naps
expect_json naps.json '.timed_by == "live" and (.results[1].seconds - 0.003 | fabs) < 1e-4'

for command in run cost; do
    if ptcube $command "${line[@]}" -- ./scenes abort 256 >output 2>errors ||
        ! grep -q 'aborted with code 256' errors; then
        fail "$command does not say that the program aborted: $(cat errors)"
    fi
done
