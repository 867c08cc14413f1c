#!/usr/bin/env bash
# The virtual clock in bench and sweep. Without computation its times follow from arithmetic.
# shellcheck source=tests/bench/bench.sh
source "$(dirname "$0")/bench.sh"

refuses() { expect_refusal "$1" ptcube bench --launcher /no/such/launcher bcast "${@:2}"; }
refuses "unknown clock 'real'; choose wall or virtual" --clock real
refuses 'use --simulate instead' --clock simulated
refuses 'has a clock of its own' --clock virtual --simulate
refuses 'has no virtual time' --clock virtual --variants routed,mpi
refuses 'cannot change the wall clock' --clock wall --compute 1
refuses "'-1' is not a number from 0" --clock virtual --compute -1
refuses "'nan' is not a number from 0" --clock virtual --compute nan

# The ends of a line of four nodes are 3 hops apart, and one edge in the guest.
cat >line.map <<'END'
4
0 0
1 3
2 1
3 2
END
printf '0 1\n1 2\n2 3\n' >line.edges
links=(--machine file:line.edges --guest cube:2 --embedding line.map --clock virtual --latency 50us
    --bandwidth 1GB/s)
ptcube bench pingpong,bcast,sort "${links[@]}" --from 0 --to 1 -m 8,1M --output virtual.json \
    --trace trace.json --samples samples.csv 2>errors.txt
! grep -q scheduler errors.txt virtual.json || fail "virtual times were blamed on the scheduler"
# shellcheck disable=SC2016 # jq's variables
time='def time($name; $variant; $bytes):
        first(.results[] | select([.operation, .variant, .bytes] == [$name, $variant, $bytes])).median_us;
      def near($wanted): . / $wanted - 1 | fabs < 0.02;'
expect_json virtual.json "$time"'
    .clock == "virtual" and .compute == 0 and .fit == null and .figures.latency_us == 50 and
    all(.results[]; .verified and .iterations == 1) and
    ([.results[].variant] | unique) == ["direct", "native", "relay", "routed"] and
    (time("pingpong"; "routed"; 8) | near(150)) and (time("pingpong"; "direct"; 8) | near(50)) and
    (time("pingpong"; "relay"; 8) | near(150)) and (time("bcast"; "native"; 8) | near(150)) and
    (time("pingpong"; "relay"; 1048576) | near(3 * (50 + 1048.576)))'
# A broadcast from one end of the line crosses three links, and its payload must pass the first.
expect_json virtual.json '[.results[] | select(.operation == "bcast")] |
    map(select(.variant == "native").lower_bound_us) == [150.004, 1098.576] and
    all(if .variant == "direct" then .lower_bound_us == null
        else .bound_ratio >= 1 and (.bound_ratio * .lower_bound_us / .median_us - 1 | fabs) < 1e-9 end)'
expect_json trace.json '.otherData.clock == "virtual" and .otherData.clock_error_us == 0 and
    ([.traceEvents[] | select(.cat == "pingpong" and .args.size == 8)] | sort_by(.ts) |
     map(.pid) == [0, 1, 2, 3, 2, 1] and (.[5].ts - .[0].ts | . > 249 and . < 255))'
grep -q '^pingpong,.*,file:line.edges,4,cube:2,mapping,,virtual,50,1000,0,0,1,' samples.csv ||
    fail "the samples do not say what produced them: $(head -n 2 samples.csv)"

# Held to one core, the ranks outnumber it. The time is then predict's.
one_core=(taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)")
cases=('exchange,pingpong,allreduce,alltoall' --machine file:line.edges --guest cube:2 --embedding line.map
    -m '8,100K' --overhead 1us --variants 'routed,direct')
"${one_core[@]}" ptcube bench "${cases[@]}" --output default.json 2>errors.txt
[ "$(grep -c 'timed on the virtual clock' errors.txt)" -eq 1 ] || fail "no word of the clock: $(cat errors.txt)"
ptcube predict "${cases[@]}" --output predicted.json
jq -s 'map(.results | sort_by(.operation, .variant, .bytes)) | transpose' default.json predicted.json >both.json
expect_json both.json 'length == 16 and all(.[0].median_us / .[1].predicted_us - 1 | fabs < 1e-6)'

# Nodes that only relay need no rank, and one for each gives the same times.
printf '2\n0 0\n1 3\n' >ends.map
ends=('pingpong,allreduce' --machine file:line.edges --guest cube:1 --embedding ends.map -m '8,100K')
"${one_core[@]}" ptcube bench "${ends[@]}" --output few.json --trace few-trace.json 2>errors.txt
launch 4 ptcube-bench "${ends[@]}" --clock virtual --output all.json
jq -s 'map({ranks, clock, times: [.results[] | [.variant, .median_us, .verified]]})' few.json all.json >both.json
expect_json both.json 'map(.ranks) == [2, 4] and .[0].clock == "virtual" and .[0].times == .[1].times and
    (.[0].times | length) == 12'
expect_json few-trace.json '[.traceEvents[] | select(.cat == "pingpong").pid] | unique == [0, 1, 2, 3]'

# Any spelling of an algorithm's name chooses it.
ptcube bench bcast "${links[@]}" -m 8 -i 1 --variants routed --algorithm Scatter_Allgather --output named.json
expect_json named.json '[.results[].algorithm] == ["scatter-allgather"]'

# Local sorting counts, and the benchmark's own filling and checking does not.
ptcube sweep pingpong,sort "${links[@]}" --from 0 --to 1 -m 8,1M --compute 100 -i 1 --variants routed \
    --folder computed --output runs.csv
jq -s '{results: map(.results[]), clocks: map(.clock)}' computed/*.json >computed.json
expect_json computed.json "$time"'.clocks == ["virtual", "virtual"] and
    (time("pingpong"; "routed"; 8) | near(150)) and
    time("sort"; "routed"; 1048576) > '"$(jq "$time"'time("sort"; "routed"; 1048576) * 1.5' virtual.json)"
grep -q ',virtual,50,1000,0,100,' runs.csv || fail "the list of runs lacks its clock: $(cat runs.csv)"

# One machine that outnumbers the cores puts the whole sweep on the virtual clock, and a folder
# that began on the wall clock goes on only there.
sweep=(ptcube sweep barrier --variants routed -i 1 --no-fit --format csv)
"${one_core[@]}" "${sweep[@]}" --machine cube:0,cube:1 --guest cube:0 --folder crowded >runs.csv 2>errors.txt
[ "$(grep -c ',done,.*,virtual,' runs.csv) $(grep -c 'virtual clock' errors.txt)" = '2 1' ] ||
    fail "a crowded sweep said: $(cat runs.csv errors.txt)"
jq 'del(.options.clock)' crowded/sweep.options >options && mv options crowded/sweep.options
expect_refusal 'made without --clock' "${one_core[@]}" "${sweep[@]}" --machine cube:1 --guest cube:0 --folder crowded
"${sweep[@]}" --machine cube:1 --guest cube:0 --folder crowded --clock wall | grep -q ',kept,'

need_feature simulation
ptcube bench sort --machine cube:1 -m 256K --simulate --variants routed --output exact.json
expect_json exact.json '.clock == "simulated" and .settings.mpi_selector == "ompi" and .results[0].iterations == 1'
ptcube bench sort --machine cube:1 -m 256K --simulate --variants routed --compute 100 --mpi-selector mpich \
    --output computed.json
expect_json computed.json '.compute == 100 and .settings.mpi_selector == "mpich" and
    .results[0].median_us > 2 * '"$(jq '.results[0].median_us' exact.json)"
