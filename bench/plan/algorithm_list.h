/* The list of names that --algorithm takes. */
#ifndef PTC_ALGORITHM_LIST_H
#define PTC_ALGORITHM_LIST_H

#include "bench_options.h"

enum { PTC_MAX_ALGORITHMS = 16 };

/* The native rows, or the others, that a list of names picks for an operation. */
typedef struct ptc_picks {
    const ptc_algorithm *rows[PTC_MAX_ALGORITHMS];
    size_t count;
} ptc_picks;

ptc_picks ptc_pick_algorithms(bool native, const ptc_benchmark *benchmark, const char *list);

bool ptc_is_listed(const char *list, const char *wanted);
/* Takes the first name off a comma-separated list, which becomes NULL after its last. */
void ptc_list_next_name(const char **list, char name[PTC_LABEL_CAPACITY]);
/* Whether a list such as that of --algorithm names one of the operation's, or says "all". */
bool ptc_benchmark_has_algorithm(const ptc_benchmark *benchmark, const char *list);

/* Each name must belong to one of the operations. */
ptc_status ptc_check_algorithm_names(const ptc_bench_options *options, ptc_error *error);

#endif
