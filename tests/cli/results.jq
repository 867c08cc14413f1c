# A made-up result file for the report's tests. $text goes wherever users' text can.
def result($operation; $variant; $bytes; $time; $cost):
  {$operation, algorithm: $text, $variant, $bytes, iterations: 20, median_us: $time,
   ci_low_us: ($time * 0.9), ci_high_us: ($time * 1.1), dilation_cost: $cost, verified: true};
{format_version: 1, machine: "pt:2x2", guest: $text, embedding: $text, failures: "", ranks: 40,
 oversubscribed: true, simulated: false, notes: [$text], environment: {($text): [$text]},
 measures: {dilation: 5, mean_dilation: 2.2, congestion: 10, round_congestion: 10,
            link_load: [range(80) | . % 11]},
 fit: {latency_us: 1.25,
       points: [range(1; 6) | {hops: ., bytes: 8, class: $text, median_us: (. * 1.3), fitted_us: (. * 1.25)}]},
 results: [result("bcast"; "routed"; 0; 20; 2), result("bcast"; "direct"; 0; 10; null),
           result("bcast"; "routed"; 1024; 90; 3), result("bcast"; "direct"; 1024; 30; null),
           result($text; "routed"; 8; 70; 7), (result($text; $text; 8; 10; null) | .ci_low_us = null),
           (result("sort"; "routed"; 8; 990; 99) | .verified = false)]}
