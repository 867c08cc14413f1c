#include "plan.h"

#include "allocate.h"
#include "document.h"
#include "failure.h"
#include "host_memory.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const ptc_size_list default_sizes = {4, {8, 256, 8192, 262144}};
/* A default size is left out once all the vertices together would hold more than this. */
static const double QUICK_BYTES = 48 << 20;

typedef struct planner {
    const ptc_bench_options *options;
    const ptc_network *guest;
    ptc_plan *plan;
    ptc_case common;
    ptc_error *error;
    int64_t capacity; /* of the plan's cases */
} planner;

static ptc_status append(planner *work, const ptc_case *subject) {
    ptc_plan *plan = work->plan;
    ptc_case *cases =
        ptc_grow(plan->cases, &work->capacity, (int64_t)plan->case_count, sizeof *cases);
    if (!cases) {
        return PTC_FAIL_MEMORY(work->error);
    }
    plan->cases = cases;
    cases[plan->case_count++] = *subject;
    plan->variants |= subject->variants;
    return PTC_OK;
}

/* Never puts the default in the place of a named algorithm without saying so. */
static ptc_status check_algorithm_given(planner *work, const ptc_benchmark *benchmark) {
    const char *list = work->options->algorithms;
    if (!list || !ptc_benchmark_is_collective(benchmark) ||
        ptc_benchmark_has_algorithm(benchmark, list)) {
        return PTC_OK;
    }
    const ptc_algorithm *none;
    if (!work->options->all) {
        return ptc_algorithm_find(benchmark->operation, list, &none, work->error);
    }
    return ptc_document_note(work->plan->remarks, work->error,
                             "%s has no algorithm '%s' and ran its default.", benchmark->name,
                             list);
}

static ptc_status check_count(const ptc_case *subject, ptc_error *error) {
    const ptc_variant_set bare = PTC_ONLY(PTC_VARIANT_MPI) | PTC_ONLY(PTC_VARIANT_RELAY);
    if ((subject->variants & bare) && subject->bytes / ptc_case_item_bytes(subject) > INT_MAX) {
        char size[PTC_QUANTITY_CAPACITY];
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "%s is more items than one MPI call takes; use a smaller size, or "
                        "--variants routed,direct",
                        ptc_size_text(subject->bytes, size));
    }
    return PTC_OK;
}

/* `all` passes over an algorithm that does not apply; one that is named is refused. */
static ptc_status keep_those_that_apply(planner *work, const ptc_case *subject, ptc_picks *picked) {
    const ptc_problem problem = ptc_case_problem(subject, work->guest);
    size_t kept = 0;
    for (size_t i = 0; i < picked->count; i++) {
        const ptc_algorithm *row = picked->rows[i];
        if (!row->applies || row->applies(&problem, work->error) == PTC_OK) {
            picked->rows[kept++] = row;
        } else if (ptc_is_listed(work->options->algorithms, row->name)) {
            return PTC_ERR_INPUT;
        }
    }
    picked->count = kept;
    return PTC_OK;
}

/* One case for each algorithm. Variants that have no more of them drop out after the first. */
static ptc_status add_size(planner *work, ptc_case subject) {
    ptc_picks ours = ptc_pick_algorithms(false, subject.benchmark, work->options->algorithms);
    const ptc_picks native =
        ptc_pick_algorithms(true, subject.benchmark, work->options->algorithms);
    if (native.count > 0 && ours.count == 0 && !(subject.variants & PTC_ONLY(PTC_VARIANT_NATIVE))) {
        return PTC_FAIL(
            work->error, PTC_ERR_INPUT,
            "--algorithm %s is for the native variant; use ptcube bench --variants native",
            native.rows[0]->name);
    }
    PTC_TRY(check_count(&subject, work->error));
    PTC_TRY(keep_those_that_apply(work, &subject, &ours));
    for (size_t i = 0; subject.variants; i++) {
        subject.algorithm = i < ours.count ? ours.rows[i] : NULL;
        subject.native_algorithm = i < native.count ? native.rows[i] : NULL;
        PTC_TRY(append(work, &subject));
        subject.variants &= (i + 1 < ours.count ? PTC_GUEST_VARIANTS : 0) |
                            (i + 1 < native.count ? PTC_ONLY(PTC_VARIANT_NATIVE) : 0);
    }
    return PTC_OK;
}

static void list_quick_sizes(const ptc_network *guest, ptc_case subject, ptc_size_list *sizes) {
    for (int32_t i = 0; i < default_sizes.count; i++) {
        subject.bytes = default_sizes.bytes[i];
        if (i == 0 ||
            (ptc_case_total_bytes(&subject, guest, subject.benchmark->input) <= QUICK_BYTES &&
             ptc_case_total_bytes(&subject, guest, subject.benchmark->output) <= QUICK_BYTES)) {
            sizes->bytes[sizes->count++] = subject.bytes;
        }
    }
}

/* Rounds down to whole items, and says whether that changed any. */
static bool list_given_sizes(const ptc_size_list *given, int32_t item_bytes, ptc_size_list *sizes) {
    bool rounded = false;
    for (int32_t i = 0; i < given->count; i++) {
        int64_t bytes = given->bytes[i] - given->bytes[i] % item_bytes;
        bool wanted = bytes > 0 || given->bytes[i] == 0;
        for (int32_t earlier = 0; earlier < sizes->count; earlier++) {
            wanted &= sizes->bytes[earlier] != bytes;
        }
        if (wanted) {
            sizes->bytes[sizes->count++] = bytes;
        }
        rounded |= bytes != given->bytes[i];
    }
    return rounded;
}

static ptc_status list_sizes(planner *work, const ptc_case *subject, ptc_size_list *sizes) {
    const ptc_size_list *given = &work->options->sizes;
    const int32_t item_bytes = ptc_case_item_bytes(subject);
    sizes->count = 0;
    if (subject->reads_keys) {
        const int64_t vertices = work->guest->node_count;
        *sizes = (ptc_size_list){1, {(subject->key_count + vertices - 1) / vertices * item_bytes}};
    } else if (subject->benchmark->output == PTC_BLOCKS_NONE) {
        *sizes = (ptc_size_list){1, {0}};
    } else if (given->count == 0) {
        list_quick_sizes(work->guest, *subject, sizes);
    } else if (list_given_sizes(given, item_bytes, sizes)) {
        if (sizes->count == 0 && !work->options->all) {
            return PTC_FAIL(work->error, PTC_ERR_INPUT,
                            "--sizes %" PRId64 " holds no %s for %s; give %d bytes or more",
                            given->bytes[0], subject->type->name, subject->benchmark->name,
                            item_bytes);
        }
        return ptc_document_note(work->plan->remarks, work->error,
                                 "The sizes of %s are rounded down to whole items of %s.",
                                 subject->benchmark->name, subject->type->name);
    }
    return PTC_OK;
}

static const char *name_variants(ptc_variant_set variants, char names[PTC_LABEL_CAPACITY]) {
    names[0] = '\0';
    for (ptc_variant variant = 0; variant < PTC_VARIANT_COUNT; variant++) {
        size_t used = strlen(names);
        if (variants & PTC_ONLY(variant)) {
            snprintf(names + used, PTC_LABEL_CAPACITY - used, "%s%s", used ? "," : "",
                     ptc_variants[variant].name);
        }
    }
    return names;
}

static ptc_status check_applies(const planner *work, const ptc_case *subject) {
    const ptc_benchmark *benchmark = subject->benchmark;
    char asked[PTC_LABEL_CAPACITY], offered[PTC_LABEL_CAPACITY];
    if (!subject->variants) {
        return PTC_FAIL(work->error, PTC_ERR_INPUT, "%s has no variant %s; use --variants %s",
                        benchmark->name, name_variants(work->options->variants, asked),
                        name_variants(benchmark->variants, offered));
    }
    if (!ptc_benchmark_is_collective(benchmark) && work->guest->link_count == 0) {
        return PTC_FAIL(work->error, PTC_ERR_INPUT,
                        "%s needs two vertices and the guest %s has one; use a larger guest",
                        benchmark->name, work->guest->spec);
    }
    const ptc_vertex end = subject->from == PTC_NONE ? subject->to : subject->from;
    if (ptc_benchmark_is_pingpong(benchmark) &&
        (subject->from == PTC_NONE) != (subject->to == PTC_NONE) &&
        ptc_network_degree(work->guest, end) == 0) {
        return PTC_FAIL(work->error, PTC_ERR_INPUT,
                        "vertex %s has no neighbour; give both --from and --to",
                        ptc_network_node_name(work->guest, end).text);
    }
    return PTC_OK;
}

/* The direct variant's only links are the guest's edges, so it cannot cross between the parts of a
 * guest that is disconnected. */
static ptc_status check_direct(planner *work, ptc_case *subject) {
    const ptc_network *guest = work->guest;
    const ptc_variant_set direct = PTC_ONLY(PTC_VARIANT_DIRECT);
    if (guest->kind != PTC_NETWORK_FILE || !(subject->variants & direct)) {
        return PTC_OK;
    }
    int32_t *distance = ptc_allocate(guest->node_count, 2 * sizeof *distance);
    if (!distance) {
        return PTC_FAIL_MEMORY(work->error);
    }
    const bool has_ends = ptc_benchmark_is_pingpong(subject->benchmark) &&
                          subject->from != PTC_NONE && subject->to != PTC_NONE;
    const int32_t reached = ptc_network_distances(guest, has_ends ? subject->from : 0, distance,
                                                  distance + guest->node_count);
    const bool crosses =
        has_ends ? distance[subject->to] == PTC_NONE
                 : ptc_benchmark_is_collective(subject->benchmark) && reached < guest->node_count;
    free(distance);
    if (!crosses) {
        return PTC_OK;
    }
    subject->variants &= ~direct;
    return subject->variants
               ? ptc_document_note(
                     work->plan->remarks, work->error,
                     "%s has no direct variant here, since the guest is disconnected.",
                     subject->benchmark->name)
               : PTC_FAIL(work->error, PTC_ERR_INPUT,
                          "no path joins the parts of the guest %s, so %s cannot run direct; use "
                          "--variants routed",
                          guest->spec, subject->benchmark->name);
}

static ptc_status add_benchmark(planner *work, const ptc_benchmark *benchmark) {
    const ptc_bench_options *options = work->options;
    ptc_case subject = work->common;
    subject.benchmark = benchmark;
    subject.variants = benchmark->variants & (options->variants ? options->variants : UINT_MAX);
    if (options->settings.clock == PTC_CLOCK_VIRTUAL) {
        subject.variants &= ~PTC_ONLY(PTC_VARIANT_MPI);
    }
    /* exchange and pingpong move plain bytes, whatever --type says. */
    if (ptc_benchmark_is_collective(benchmark) && benchmark->output != PTC_BLOCKS_NONE) {
        subject.type = ptc_bench_options_type(options, benchmark->content);
    }
    subject.reads_keys = benchmark->content == PTC_CONTENT_KEYS && options->keys_path;
    if (check_applies(work, &subject) != PTC_OK) {
        return options->all && !subject.reads_keys ? PTC_OK : PTC_ERR_INPUT;
    }
    ptc_size_list sizes;
    PTC_TRY(check_direct(work, &subject));
    PTC_TRY(check_algorithm_given(work, benchmark));
    PTC_TRY(list_sizes(work, &subject, &sizes));
    for (int32_t i = 0; i < sizes.count; i++) {
        subject.bytes = sizes.bytes[i];
        PTC_TRY(add_size(work, subject));
    }
    return PTC_OK;
}

static ptc_status take_vertex(planner *work, const char *option, const char *text,
                              ptc_vertex *vertex) {
    ptc_error cause;
    if (text && ptc_network_parse_node(work->guest, text, vertex, &cause) != PTC_OK) {
        return PTC_FAIL(work->error, PTC_ERR_INPUT, "--%s: %s", option, cause.message);
    }
    return PTC_OK;
}

static ptc_status take_vertices(planner *work) {
    ptc_case *common = &work->common;
    PTC_TRY(take_vertex(work, "root", work->options->root, &common->root));
    PTC_TRY(take_vertex(work, "from", work->options->from, &common->from));
    PTC_TRY(take_vertex(work, "to", work->options->to, &common->to));
    if (common->from != PTC_NONE && common->from == common->to) {
        return PTC_FAIL(work->error, PTC_ERR_INPUT,
                        "--from and --to are both vertex %d; give two different vertices",
                        common->from);
    }
    return PTC_OK;
}

ptc_status ptc_plan_create(const ptc_bench_options *options, const ptc_network *guest,
                           int64_t key_count, ptc_plan *plan, ptc_error *error) {
    *plan = (ptc_plan){.remarks = json_object()};
    planner work = {options, guest, plan, {.from = PTC_NONE, .to = PTC_NONE}, error, 0};
    work.common.key_count = key_count;
    PTC_TRY(take_vertices(&work));
    PTC_TRY(ptc_check_algorithm_names(options, error));
    for (size_t i = 0; i < options->benchmark_count; i++) {
        PTC_TRY(add_benchmark(&work, options->benchmarks[i]));
    }
    char names[PTC_LABEL_CAPACITY];
    if (plan->case_count == 0) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "no operation on %s has these sizes and variants; leave out --variants",
                        guest->spec);
    }
    if (options->variants & ~plan->variants) {
        return ptc_document_note(plan->remarks, error, "None of the operations has the variant %s.",
                                 name_variants(options->variants & ~plan->variants, names));
    }
    return PTC_OK;
}

void ptc_plan_release(ptc_plan *plan) {
    free(plan->cases);
    json_decref(plan->remarks);
    *plan = (ptc_plan){0};
}

/* Of the edges at a vertex, or of all with PTC_NONE, the first with the longest route. */
static const ptc_vertex *longest_edge(const ptc_embedding *embedding, ptc_vertex at) {
    ptc_link longest = PTC_NONE;
    for (ptc_link edge = 0; edge < embedding->guest->link_count; edge++) {
        const ptc_vertex *ends = embedding->guest->link_ends[edge];
        if ((at == PTC_NONE || ends[0] == at || ends[1] == at) &&
            (longest == PTC_NONE ||
             ptc_embedding_hops(embedding, edge) > ptc_embedding_hops(embedding, longest))) {
            longest = edge;
        }
    }
    return embedding->guest->link_ends[longest];
}

void ptc_plan_choose_ends(ptc_plan *plan, const ptc_embedding *embedding) {
    for (ptc_case *subject = plan->cases; subject < plan->cases + plan->case_count; subject++) {
        if (!ptc_benchmark_is_pingpong(subject->benchmark)) {
            continue;
        }
        const ptc_vertex *ends =
            longest_edge(embedding, subject->from != PTC_NONE ? subject->from : subject->to);
        if (subject->from == PTC_NONE) {
            subject->from = ends[ends[0] == subject->to];
        }
        if (subject->to == PTC_NONE) {
            subject->to = ends[ends[0] == subject->from];
        }
    }
}

static bool has_native_algorithm(const ptc_case *subject, const ptc_bench_options *options,
                                 const ptc_embedding *embedding, ptc_error *reason) {
    ptc_problem problem = ptc_case_problem(subject, embedding->guest);
    problem.embedding = embedding;
    problem.figures = options->tuning.figures;
    problem.native = true;
    const ptc_picks all = ptc_pick_algorithms(true, subject->benchmark, "all");
    for (size_t i = 0; i < all.count; i++) {
        const ptc_algorithm *row = all.rows[i];
        if ((!subject->native_algorithm || row == subject->native_algorithm) &&
            (!row->applies || row->applies(&problem, reason) == PTC_OK)) {
            return true;
        }
    }
    return false;
}

ptc_status ptc_plan_check_native(ptc_plan *plan, const ptc_bench_options *options,
                                 const ptc_embedding *embedding, ptc_error *error) {
    const ptc_variant_set native = PTC_ONLY(PTC_VARIANT_NATIVE);
    ptc_error reason = {""};
    size_t kept = 0;
    for (size_t i = 0; i < plan->case_count; i++) {
        ptc_case subject = plan->cases[i];
        const ptc_algorithm *named = subject.native_algorithm;
        char size[PTC_QUANTITY_CAPACITY];
        if ((subject.variants & native) &&
            !has_native_algorithm(&subject, options, embedding, &reason)) {
            if (named && ptc_is_listed(options->algorithms, named->name)) {
                return PTC_FAIL(error, PTC_ERR_INPUT, "%s", reason.message);
            }
            subject.variants &= ~native;
            PTC_TRY(ptc_document_note(plan->remarks, error, "%s of %s lacks its %s row: %s.",
                                      subject.benchmark->name, ptc_size_text(subject.bytes, size),
                                      named ? named->name : "native", reason.message));
        }
        plan->cases[kept] = subject;
        kept += subject.variants != 0;
    }
    plan->case_count = kept;
    return kept > 0 ? PTC_OK : PTC_FAIL(error, PTC_ERR_INPUT, "%s", reason.message);
}

ptc_status ptc_plan_check_memory(const ptc_plan *plan, const ptc_network *guest, double host_share,
                                 ptc_error *error) {
    const double gib = 1 << 30;
    const double host_bytes = ptc_host_memory_bytes();
    for (size_t i = 0; i < plan->case_count; i++) {
        const ptc_case *subject = &plan->cases[i];
        /* The output, its expected value, and as much again for the algorithm's scratch. */
        double bytes =
            host_share * (ptc_case_total_bytes(subject, guest, subject->benchmark->input) +
                          3 * ptc_case_total_bytes(subject, guest, subject->benchmark->output));
        char size[PTC_QUANTITY_CAPACITY];
        if (bytes > host_bytes) {
            return PTC_FAIL(error, PTC_ERR_INPUT,
                            "%s of %s on %s needs about %.0f GiB on a host that has %.0f GiB; use "
                            "smaller --sizes or more hosts",
                            subject->benchmark->name, ptc_size_text(subject->bytes, size),
                            guest->spec, bytes / gib, host_bytes / gib);
        }
    }
    return PTC_OK;
}
