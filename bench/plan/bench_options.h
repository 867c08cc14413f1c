/* The command line of ptcube-bench, which `ptcube bench` reads too. Nothing here needs MPI_Init. */
#ifndef PTC_BENCH_OPTIONS_H
#define PTC_BENCH_OPTIONS_H

#include "benchmarks.h"
#include "common_options.h"
#include "hosts/placement.h"
#include "runtime_options.h"
#include "values.h"

#define PTC_BENCH_NAME "ptcube-bench"
#define PTC_SIZES_HELP                                                                             \
    "Bytes a vertex; bytes a peer for exchange, halo, gather, scatter, allgather, reduce-scatter " \
    "and alltoall. A range doubles"

/* The first columns of measured and of predicted results, so that the two can be joined. */
#define PTC_CASE_COLUMNS                                                                           \
    {"machine", NULL, 0}, {"guest", NULL, 0}, {"embedding", NULL, 0},                              \
        {"operation", "operation", 0}, {"algorithm", "algorithm", 0}, {"variant", "variant", 0}, { \
        "bytes", "bytes", 0                                                                        \
    }

enum { PTC_AUTOMATIC = -1, PTC_MAX_ITERATIONS = 1000000 };
/* `ptcube predict` borrows some of the groups, and `ptcube sweep` replaces some. */
enum {
    PTC_BENCH_NETWORK_GROUP = 0,
    PTC_BENCH_CASE_GROUP = 1,
    PTC_BENCH_OUTPUT_GROUP = 4,
    PTC_BENCH_FILE_GROUP = 5,
    PTC_BENCH_OPTION_GROUPS = 8,
    PTC_BENCH_CASE_OPTIONS = 9 /* in their group, with its closing row */
};

typedef struct ptc_bench_options {
    ptc_embedding_request request; /* points to `tuning` */
    ptc_tuning tuning;
    ptc_output output;

    const ptc_benchmark *benchmarks[PTC_BENCHMARK_COUNT]; /* in the order given */
    size_t benchmark_count;
    bool all;                 /* leave out, and do not refuse, what does not apply */
    ptc_variant_set variants; /* 0: all that apply */
    ptc_size_list sizes;      /* none: the defaults */
    const char *algorithms;   /* a list, or NULL */
    const char *root, *from, *to;
    const ptc_number_type *type; /* NULL: the operation's default */
    const ptc_reduction *reduction;

    int64_t iterations, warmup, round_trips; /* or PTC_AUTOMATIC */
    int fit;                                 /* false, true or PTC_AUTOMATIC */
    bool simulate;                           /* the caller sets it, before ptc_bench_options_end */
    ptc_runtime_choices runtime;             /* ptc_bench_options_end makes the next two of these */
    ptc_settings settings;
    ptc_placement_policy placement;

    const char *keys_path, *sorted_path, *samples_path, *trace_path;
} ptc_bench_options;

/* Sets the defaults and lists the groups that fill `options`, which must then stay where it is. */
void ptc_bench_options_begin(ptc_bench_options *options,
                             ptc_option_group groups[PTC_BENCH_OPTION_GROUPS]);
ptc_usage ptc_bench_usage(const char *program);
/* Takes the operations, and refuses options that contradict each other. */
ptc_status ptc_bench_options_end(ptc_bench_options *options, const ptc_operands *operands,
                                 ptc_error *error);

/* Adds the clock, the link figures, the seed and the runtime's settings to a result. */
ptc_status ptc_bench_options_describe(const ptc_bench_options *options, json_t *document,
                                      ptc_error *error);

/* Whether nodes that hold no vertex need a process. */
static inline bool ptc_bench_needs_relays(const ptc_bench_options *options) {
    return options->settings.clock != PTC_CLOCK_VIRTUAL || options->fit == true;
}

static inline bool ptc_bench_is_on_wall_clock(const ptc_bench_options *options) {
    return options->settings.clock == PTC_CLOCK_WALL;
}

/* Refuses files that cannot be written. For the rank that will write them. */
ptc_status ptc_bench_options_check_files(const ptc_bench_options *options, ptc_error *error);

/* NULL for an operation that moves plain bytes. */
const ptc_number_type *ptc_bench_options_type(const ptc_bench_options *options,
                                              ptc_content content);

#endif
