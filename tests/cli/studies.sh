#!/bin/bash
# The report's leading answers, its figures and its merged table, on made-up results.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

text() { sed -e 's/<[^>]*>//g' -e 's/\xc2\xa0/ /g' -e "s/&#39;/'/g" "$1"; }
says() { grep -qF -- "$2" <(text "$1") || fail "$1 does not say: $2"; }
never_says() { ! grep -qF -- "$2" <(text "$1") || fail "$1 says: $2"; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
links='format_version: 1, failures: "", clock: "simulated", seed: 5,
       figures: {latency_us: 1, bandwidth_bytes_us: 10000, overhead_us: 0}'

# result FILE MACHINE GUEST EMBEDDING ROUTED_US NATIVE_US [FILTER]; the direct time is 10 us.
result() {
    jq -n --arg machine "$2" --arg guest "$3" --arg embedding "$4" --argjson routed "$5" \
        --argjson native "$6" "{$links}"' + {$machine, $guest, $embedding, results: [
            {variant: "routed", median_us: $routed, dilation_cost: ($routed / 10)},
            {variant: "direct", median_us: 10}, {variant: "native", median_us: $native}] |
            map({operation: "bcast", algorithm: "tree", bytes: 8, verified: true} + .)} | '"${7:-.}" >"$1"
}

result small-paper.json pt:2x2 hp:5 paper 30 9
result small-xor.json pt:2x2 hp:5 xor 25 9
result large-xor.json pt:4x4 hp:7 xor 55 34 '.results[0].rough = true'
result large-paper.json pt:4x4 hp:7 paper 70 34
ptcube report small-*.json large-*.json --output scaling.html --figures figures/scaling
says scaling.html 'bcast of 8 B takes 2.50× the direct time on 40 nodes (pt:2x2, xor) and 5.50× on 160 nodes'
says scaling.html "The paper's dilation goes from 5 to 8."
says scaling.html 'The work differs: pt:2x2 runs hp:5, and pt:4x4 runs hp:7.'
says scaling.html 'matters most for bcast of 8 B: 55.0 µs under xor against 70.0 µs under paper'
has scaling.html '<details><summary><h2>Each operation'
figure=figures/scaling/dilation-cost-as-pt-grows-bcast-of-8-b.svg
xmllint --noout figures/scaling/*.svg
for words in 'Dilation cost as pt grows: bcast of 8 B' 'simulated, links of 1 µs and 10 GB/s' nodes \
    'routed ÷ direct time' paper xor "the paper's dilation"; do
    says "$figure" "$words"
done
never_says "$figure" rough # these times were not predicted
says "$figure" 'guest hp:5 to hp:7'

# A small guest on the large machine is quicker, and belongs to a chart of its own.
result same-guest.json pt:4x4 hp:5 xor 26 9
ptcube report same-guest.json small-xor.json large-xor.json --output guests.html --figures figures/guests
says guests.html '5.50× on 160 nodes'
says "figures/guests/${figure##*/}" 'guest hp:5 to hp:7'
fixed=figures/guests/$(basename "$figure" .svg)_2.svg
says "$fixed" 'guest hp:5'
never_says "$fixed" hp:7

# An embedding has one colour, whatever else is in the chart, and a dash of its own.
line() { grep -A 8 ">$2<" "$1" | grep -m 1 -o "<path stroke=.* d=" || fail "no $2 in $1"; }
ptcube report large-xor.json small-xor.json --figures figures/alone >/dev/null
[ "$(line "$figure" xor)" = "$(line "figures/alone/${figure##*/}" xor)" ] || fail "xor changed its looks"
[[ $(line "$figure" xor) == *dasharray* && $(line "$figure" paper) != *dasharray* ]] ||
    fail "the lines are alike in grey"

# Other clocks and other links are other curves.
for change in '.clock = "virtual"' '.figures.latency_us = 2' '.compute = 1'; do
    result other.json pt:4x4 hp:7 xor 55 34 "$change"
    ptcube report small-xor.json other.json >apart.html
    never_says apart.html 'Cost against machine size'
    [[ $change == *latency* ]] || says apart.html 'pt:2x2 is not compared for bcast of 8 B'
done

predicted='.clock = "predicted" | .results |= map(.predicted_us = .median_us | del(.median_us))'
result exact.json pt:2x2 hp:5 xor 25 9 "$predicted"
result rough.json pt:4x4 hp:7 xor 55 34 "$predicted | .results[0].rough = true"
ptcube report exact.json rough.json --figures figures/rough >rough.html
says "figures/rough/${figure##*/}" 'rough prediction'
says rough.html 'Some predictions are rough'

# One machine wins when ported, and the other with its own algorithms.
result pt.json pt:4x4 cube:7 xor 55 34
result torus.json torus:16x10 cube:7 xor 42 54
result torus-tuned.json torus:16x10 cube:7 tuned 60 54
ptcube report pt.json torus*.json --output rivals.html --figures figures/rivals
says rivals.html '42.0 µs on torus:16x10 against 55.0 µs on pt:4x4 when ported'
says rivals.html '34.0 µs on pt:4x4 against 54.0 µs on torus:16x10 with native algorithms'
grep -q 'torus:16x10 *160 *320 *13 *cube:7 *42.00 *xor *54.00' <(sed 's/<[^>]*>/ /g' rivals.html) ||
    fail "the machines' facts are missing"
never_says rivals.html 'The work differs'
says figures/rivals/machine-against-machine-bcast-of-8-b.svg 'torus:16x10, native'

# Machines are two even where their failures differ only at the end of a long list.
for last in 158 159; do
    result "dead$last.json" pt:4x4 cube:2 tuned "$last" 9 ".failures = \"$(seq -s , 10 150),$last\""
done
ptcube report dead158.json dead159.json --output dead.html
says dead.html 'Machine against machine'

# Links that differ do not stop a comparison. A node has 4 links here, and 6 there.
with_links() { echo ".figures.bandwidth_bytes_us = $1 | .results += (.results | map(.bytes = 64))"; }
result pt-15.json pt:4x4 cube:7 xor 55 34 "$(with_links 15000)"
result pt-30.json pt:4x4 cube:7 xor 11 10 "$(with_links 30000)"
result torus-10.json torus:4x5x8 cube:7 xor 42 54 "$(with_links 10000)"
for files in pt-15.json 'pt-15.json pt-30.json'; do
    # shellcheck disable=SC2086 # a list
    ptcube report $files torus-10.json --output equal.html --figures figures/equal
    says equal.html '42.0 µs on torus:4x5x8 against 55.0 µs on pt:4x4 when ported'
    never_says equal.html 'The links differ'
done
for words in '60 GB/s a node' pt:4x4 torus:4x5x8 '64 B'; do
    says figures/equal/time-against-size-ported-bcast.svg "$words"
done
ptcube report pt-30.json torus-10.json --output unequal.html
says unequal.html '11.0 µs on pt:4x4 against 42.0 µs on torus:4x5x8'
says unequal.html 'The links differ'
jq '.figures += {router: "hardware", packet: "512:40"}' pt-15.json >hardware.json
ptcube report hardware.json torus-10.json --output routers.html
says routers.html 'The links differ'

jq -n "{$links}"' + {machine: "pt:2x2", guest: "cube:5", embedding: "xor", operation: "bcast", bytes: 8,
    results: [range(3) | {dead_links: ., dead_nodes: 0, trials: 9, cut_off: (. / 2 | floor),
                          median_slowdown: (1 + . / 10), worst_slowdown: (1 + . / 2), worst_failures: "0-1"}]}' \
    >faults.json
ptcube report faults.json --output faults.html --figures figures/faults
says faults.html 'faults slow bcast of 8 B by up to 2.00×. That is on pt:2x2 with 2 dead links'
says faults.html 'Some trials left no way to run'
says figures/faults/slowdown-against-dead-links-bcast-of-8-b.svg 'time ÷ healthy time'

jq -n "{$links}"' + {kind: "cost", clock: "virtual", compute: 1, program: "./fft", results: [
    ["direct", null, 0.002], ["routed", "paper", 0.006], ["routed", "xor", 0.005] |
    {machine: "pt:2x2", nodes: 40, guest: "cube:5", variant: .[0], embedding: .[1], seconds: .[2],
     compute_seconds: 0.001, dilation_cost: (.[2] / 0.002)}]}' >cost.json
ptcube report cost.json --output cost.html --figures figures/cost
says cost.html './fft takes 2.50× as long on pt:2x2 under xor as on the links of cube:5 itself, and 3.00×'
for words in computing waiting 'time (ms)' 'virtual clock, links of 1 µs and 10 GB/s, CPU time × 1'; do
    says figures/cost/where-the-time-goes-fft.svg "$words"
done
jq '.results[2].variant = "native"' cost.json >native-cost.json
ptcube report native-cost.json --output native-cost.html
says native-cost.html '2.50× as long on pt:2x2 under xor with native collectives as on'

jq -n "{$links}"' + {clock: "virtual", program: "./fft", machine: "pt:2x2", guest: "cube:5", embedding: "xor",
    variant: "routed", messages: 4, bytes: 700, hops: 6, seconds: 2, compute_seconds: 0.7,
    mean_compute_seconds: 0.5, links: [{from: 0, to: 1, bytes: 300, busy_seconds: 0.2},
                                       {from: 1, to: 0, bytes: 400, busy_seconds: 1}]}' >statistics.json
jq '.variant = "direct" | .clock = "wall"' statistics.json >wall.json
ptcube report statistics.json wall.json --output run.html
says run.html 'The average rank spent 500 ms computing and 1.50 s waiting.'
says run.html 'The busiest link, from 1 to 0, was busy for 50% of the time, and the average one for 30%.'
never_says run.html 'the time of the direct run' # which was on another clock

# One table of every kind, in which text stays text.
result '=odd.json' pt:2x2 hp:5 '=1+1,"' 30 9 '.failures = "7,0-1"'
ptcube report '=odd.json' pt.json faults.json cost.json statistics.json --output all.CSV
[ "$(wc -l <all.CSV)" -eq 14 ] || fail "expected 13 rows: $(cat all.CSV)"
has all.CSV 'file,kind,machine,nodes,guest,embedding,failures,clock,latency_us,bandwidth_bytes_us,overhead_us,compute,seed,'
has all.CSV "'=odd.json,results,pt:2x2,40,hp:5,\"'=1+1,\"\"\",\"7,0-1\",simulated,1,10000,0,,5,"
has all.CSV 'cost.json,cost,pt:2x2,40,cube:5,xor,,virtual,1,10000,0,1,5,'
has all.CSV 'faults.json,faults,pt:2x2,40,cube:5,xor,,simulated,'

# The commands' own tables say what produced them too.
ptcube predict bcast -m 8 --fail 0-1 --seed 7 --latency 3us --variants routed --output predicted.csv
has predicted.csv ',nodes,failures,clock,latency_us,bandwidth_bytes_us,overhead_us,compute,seed,'
has predicted.csv ',40,0-1,predicted,3,10000,0,,7,'

jq '.results[1].seconds = "long"' cost.json >damaged.json
expect_refusal 'result 2 needs a number for seconds' ptcube report damaged.json
jq '.clock = "sundial"' pt.json >damaged.json
expect_refusal "unknown clock 'sundial'" ptcube report damaged.json
expect_refusal "'chart.svg' would hold HTML" ptcube report pt.json --output chart.svg
expect_refusal "cannot make 'pt.json/figures'" ptcube report pt.json --figures pt.json/figures

# A sweep says when its machines do different work. Its runs fail here, as they have no launcher.
guests() {
    ptcube sweep barrier --machine "$@" --embedding xor --launcher false --force --folder "sweep$#$1" \
        --output runs.json 2>errors.txt || true
    jq -r '[.runs[].guest, .notes[]?] | join(" ")' runs.json
}
[[ $(guests pt:4x4,torus:16x10) == 'hp:7 cube:7 The work differs: pt:4x4 runs hp:7, and torus:16x10 runs cube:7.'* ]] ||
    fail "no word of different work: $(cat runs.json errors.txt)"
[ "$(guests pt:4x4,torus:16x10 --same-guest)" = 'cube:7 cube:7' ] || fail "$(cat runs.json errors.txt)"
[ "$(guests pt:4x4,pt:2x2 --same-guest)" = 'hp:5 hp:5' ] || fail "$(cat runs.json errors.txt)"
[ "$(guests cube:3,pt:2x2,eh:1,2 --same-guest)" = 'cube:3 cube:3 cube:3' ] || fail "$(cat runs.json errors.txt)"
[[ $(guests cube:3,torus:4x4 --same-guest --fail 7) == 'cube:2 cube:2 --fail changed the default guest from cube:3 to cube:2.'* ]] ||
    fail "no word of the smaller guest: $(cat runs.json errors.txt)"
