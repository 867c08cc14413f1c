#!/usr/bin/env bash
# What counts as a rank's computation: its threads, and the work around polls, but no spinning.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/../interpose/common.sh"
scenes=(joined turns uneven dynamic tasks critical named ordered locks sleeping pieces napping spinning)

# check RECORDING: each scene took rank 0 the 20 ms that it would on a core for each thread.
check() {
    record_list_ops "$1" | awk -v scenes="${scenes[*]}" '
        BEGIN { count = split(scenes, names) }
        $1 == 0 { ms += $3 }
        $1 == 0 && $2 == "collective" {
            if (ms < 15 || ms > 28) wrong = wrong " " names[done + 1] " took " ms " ms;"
            done++; ms = 0
        }
        END { if (wrong || done != count) { print done " scenes:" wrong; exit 1 } }' >verdict ||
        fail "$1 has $(cat verdict)"
}

OMP_WAIT_POLICY=active ptcube record -n 2 -o real.ptrec -- record_work "${scenes[@]}"
check real.ptrec

ptcube record -n 2 -o notes.ptrec -- record_work notes
for command in 'replay --machine cube:1 notes.ptrec' 'run --machine cube:1 --clock virtual record_work notes'; do
    # shellcheck disable=SC2086 # a command and its words
    ptcube $command >said 2>&1
    expect_said 'a thread that sleeps'
    ! grep -q omp_set_lock "$(command -v record_work)" || expect_said 'tasks have dependences'
done

# own_clocks OPTION... PROGRAM: sleeps of 1,000 s in all and a hop of 100 s show on each of four clocks.
own_clocks() {
    local said today=$EPOCHSECONDS
    said=$(ptcube run --machine cube:1 --compute 0 --latency 100s --quiet "$@" clocks)
    [[ $said =~ ^1100\ 1100\ 110[01]\ 110[01]\ [0-9]+$ ]] || fail "with $*, the clocks said $said"
    ((${said##* } >= today - 1 && ${said##* } < today + 1000)) || fail "with $*, the date was ${said##* }"
}
own_clocks --clock virtual record_work

if has_feature simulation; then
    ptcube cc -O2 -fopenmp -D_GNU_SOURCE "$source_root/tests/record/work.c" -o work
    timeout 60 ptcube record --simulate -n 2 -o simulated.ptrec -- ./work "${scenes[@]}"
    check simulated.ptrec
    own_clocks --simulate ./work
    simulate=(timeout 20 ptcube run --simulate --machine cube:1 --quiet -- ./work)
    [ "$("${simulate[@]}" funneled | xargs)" = '4 1 4 1' ] || fail "MPI in a parallel region went wrong"
    [ "$("${simulate[@]}" fork | xargs)" = '3 3' ] || fail "a child that sleeps went wrong"
    expect_status 1 "${simulate[@]}" pause
    expect_said 'waits for a signal in pause.*--clock virtual'
fi
