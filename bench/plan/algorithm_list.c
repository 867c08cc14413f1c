#include "algorithm_list.h"

#include "failure.h"
#include "spelling.h"

#include <string.h>

void ptc_list_next_name(const char **list, char name[PTC_LABEL_CAPACITY]) {
    size_t length = strcspn(*list, ",");
    snprintf(name, PTC_LABEL_CAPACITY, "%.*s", (int)length, *list);
    *list = (*list)[length] ? *list + length + 1 : NULL;
}

bool ptc_is_listed(const char *list, const char *wanted) {
    while (list) {
        char name[PTC_LABEL_CAPACITY];
        ptc_list_next_name(&list, name);
        if (ptc_is_spelling_of(name, wanted)) {
            return true;
        }
    }
    return false;
}

ptc_picks ptc_pick_algorithms(bool native, const ptc_benchmark *benchmark, const char *list) {
    ptc_picks picked = {0};
    const ptc_algorithm *row;
    for (int32_t i = 0; (row = ptc_algorithm_at(i)) && picked.count < PTC_MAX_ALGORITHMS; i++) {
        if (row->operation == benchmark->operation && row->native == native &&
            (ptc_is_listed(list, "all") || ptc_is_listed(list, row->name))) {
            picked.rows[picked.count++] = row;
        }
    }
    return picked;
}

bool ptc_benchmark_has_algorithm(const ptc_benchmark *benchmark, const char *list) {
    return ptc_pick_algorithms(false, benchmark, list).count > 0 ||
           ptc_pick_algorithms(true, benchmark, list).count > 0;
}

ptc_status ptc_check_algorithm_names(const ptc_bench_options *options, ptc_error *error) {
    for (const char *list = options->algorithms; list;) {
        char name[PTC_LABEL_CAPACITY];
        ptc_list_next_name(&list, name);
        bool known = ptc_is_spelling_of(name, "all");
        const ptc_benchmark *collective = NULL;
        for (size_t i = 0; i < options->benchmark_count; i++) {
            const ptc_benchmark *benchmark = options->benchmarks[i];
            known |= ptc_benchmark_has_algorithm(benchmark, name);
            collective = ptc_benchmark_is_collective(benchmark) ? benchmark : collective;
        }
        const ptc_algorithm *none;
        if (!known) {
            return collective ? ptc_algorithm_find(collective->operation, name, &none, error)
                              : PTC_FAIL(error, PTC_ERR_INPUT,
                                         "--algorithm '%s' is for collectives; leave it out", name);
        }
    }
    return PTC_OK;
}
