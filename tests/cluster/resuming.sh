#!/usr/bin/env bash
# ptcube sweep with a stand-in launcher: what it runs, skips, keeps and refuses.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

sweep=(ptcube sweep --launcher "$source_root/tests/cluster/launcher" --force --format json)
# expect_started NAMES: exactly these runs were started since the last check.
expect_started() {
    touch started.log
    [ "$(xargs <started.log)" = "$*" ] || fail "started '$(xargs <started.log)', not '$*'"
    rm started.log
}
expect_states() { expect_json runs.json "[.runs[].state] | join(\" \") == \"$*\""; }

# Combinations that cannot apply are skipped, and spellings of one run are one run.
"${sweep[@]}" bcast --machine 'pt:2x2, eh:1,2,PT(2,2)' --embedding paper --embedding Tuned \
    --folder a/b >runs.json 2>errors.txt
expect_started pt-2x2_paper_bcast pt-2x2_tuned_bcast eh-1-2_tuned_bcast
expect_states 'done done skipped done'
grep -q 'skipping eh-1-2_paper_bcast: .*paper' errors.txt || fail "no reason: $(cat errors.txt)"
"${sweep[@]}" bcast,scan --folder a/b/ >runs.json
expect_started pt-2x2_paper_scan
expect_json runs.json '[.runs[].file] == ["a/b/pt-2x2_paper_bcast.json", "a/b/pt-2x2_paper_scan.json"]'

# A failure stops no other run, is never taken for a result, and is tried again.
echo crash >pt-2x2_paper_bcast.fate
echo wrong >pt-2x2_paper_scan.fate
echo elsewhere >pt-2x2_paper_gather.fate
! "${sweep[@]}" bcast,scan,gather,sort --folder f >runs.json || fail "failures went unnoticed"
expect_states 'failed failed failed done'
[ "$(echo f/*.json)" = f/pt-2x2_paper_sort.json ] || fail "results: $(ls f)"
rm ./*.fate started.log
"${sweep[@]}" bcast,scan,gather,sort --folder f >runs.json
expect_started pt-2x2_paper_{bcast,scan,gather}

# interrupt SIGNAL FATE: signals a sweep in its second run, and waits until its launcher has gone.
interrupt() {
    rm -rf i hanging.pid
    echo "$2" >pt-2x2_paper_scan.fate
    "${sweep[@]}" bcast,scan,sort --folder i >runs.json &
    local job=$!
    until [ -s hanging.pid ]; do
        kill -0 "$job" || fail "the sweep ended early"
        sleep 0.02
    done
    expect_refusal 'another sweep' "${sweep[@]}" bcast --folder i
    kill "-$1" "$job"
    ! wait "$job" || fail "the sweep survived SIG$1"
    flock --timeout 60 i true || fail "the launcher survived SIG$1"
    rm pt-2x2_paper_scan.fate
    expect_started pt-2x2_paper_{bcast,scan}
    "${sweep[@]}" bcast,scan,sort --folder i >runs.json
}
interrupt TERM hang
expect_started pt-2x2_paper_{scan,sort}
interrupt KILL hang
expect_started pt-2x2_paper_{scan,sort}
interrupt KILL linger
expect_started pt-2x2_paper_sort
expect_states 'kept kept done'

# Other options are refused, whatever their order; a changed embedding is kept apart.
seq 5 >keys.txt
ptcube embed --save saved.json >/dev/null
same=(sort --folder o --embedding saved.json)
"${sweep[@]}" "${same[@]}" -i 3 --keys keys.txt --timeout 5 --guest hp:5 >runs.json
"${sweep[@]}" --guest 'HP(5)' --timeout 50 --keys ./keys.txt --iterations=3 "${same[@]}" >runs.json
expect_states kept
same+=(--keys keys.txt --timeout 5 --guest hp:5)
expect_refusal 'with --iterations 3, and this sweep is with --iterations 4' "${sweep[@]}" "${same[@]}" -i 4
expect_refusal 'this sweep is without --iterations' "${sweep[@]}" "${same[@]}" --dry-run
expect_refusal 'made without --mca' "${sweep[@]}" "${same[@]}" -i 3 --mca btl=self
ptcube embed --embedding xor --save saved.json >/dev/null
"${sweep[@]}" "${same[@]}" -i 3 >runs.json
[ "$(find o -name 'pt-2x2_saved-*_sort.json' | wc -l)" -eq 2 ] || fail "results: $(ls o)"
seq 6 >keys.txt
expect_refusal 'with --keys of checksum' "${sweep[@]}" "${same[@]}" -i 3
rm started.log

# A dry run prints what is left, with the options that are each run's own, and makes nothing.
ptcube sweep bcast,pingpong,sort,barrier --folder d --dry-run --host a,b --algorithm binomial,bitonic \
    --keys keys.txt --samples >commands.txt
[ "$(grep -c -- '-n 40 .*--host a,b .*--samples=d/samples/' commands.txt)" -eq 3 ] || fail "$(cat commands.txt)"
grep -q -- '--algorithm=bitonic --keys=keys.txt .* sort$' commands.txt || fail "$(cat commands.txt)"
[ "$(grep -c -- --keys commands.txt)" -eq 1 ] || fail "the keys went to other operations"
[ ! -e d ] || fail "a dry run made the folder"
[ "$("${sweep[@]}" bcast,reduce --folder i --dry-run | grep -o '[a-z]*$')" = reduce ] || fail "not only what is left"

refuse() { expect_refusal "$1" "${sweep[@]}" bcast --folder d "${@:2}"; }
refuse "'pt:2y2'" --machine pt:2x2,pt:2y2
refuse "'papr'" --embedding paper,papr
refuse "'binomal'" --algorithm binomal
refuse 'no run can start' --machine cube:2,cube:3 --guest cube:4
refuse 'list is empty' --machine ,
refuse 'regular file' sort --keys -
head -c 100 saved.json >cut.json
refuse cut.json --embedding paper,cut.json
[ ! -e d ] || fail "a refused sweep made the folder"
expect_refusal --folder "${sweep[@]}" bcast
refuse keys.txt --folder keys.txt
refuse 'two purposes' --folder i --output i/pt-2x2_paper_bcast.json
cp cut.json i/pt-2x2_paper_bcast.json
refuse 'damaged or unfinished' --folder i
rm f/sweep.options
refuse 'no sweep.options' --folder f
expect_started
