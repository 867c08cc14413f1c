/* A program's workload, from its statistics file. Collectives on all its ranks become tasks of
 * their own. The traffic that they do not explain is taken to be point to point. */
#include "task_list.h"

#include "allocate.h"
#include "failure.h"
#include "task_graph.h"

#include <math.h>

/* Beyond this, finding which messages a collective sent takes too long. */
enum { MAX_EXPLAINED_MESSAGES = 1 << 22, COUNT_CLASSES = 64 };

typedef struct pair_traffic {
    ptc_vertex from, to;
    double messages, bytes;
} pair_traffic;

typedef struct program {
    const ptc_network *guest;
    int32_t ranks;
    pair_traffic *pairs; /* sorted */
    size_t pair_count;
    ptc_task_list *list;
} program;

static int compare_pairs(const void *left, const void *right) {
    const pair_traffic *one = left, *other = right;
    return one->from != other->from ? one->from - other->from : one->to - other->to;
}

static ptc_status read_traffic(program *run, const json_t *traffic, ptc_error *error) {
    for (size_t i = 0; i < json_array_size(traffic); i++) {
        json_int_t from = 0, to = 0;
        double bytes = 0, messages = 1;
        if (json_unpack(json_array_get(traffic, i), "{s:I, s:I, s:F, s?F}", "from", &from, "to",
                        &to, "bytes", &bytes, "messages", &messages) != 0 ||
            from < 0 || to < 0 || from >= run->ranks || to >= run->ranks || bytes < 0 ||
            messages < 0 || bytes > 0x1p62 || messages > 0x1p62) {
            return PTC_FAIL(error, PTC_ERR_INPUT,
                            "traffic[%zu] needs \"from\" and \"to\" between 0 and %d, and "
                            "\"bytes\" and \"messages\" of 0 or more",
                            i, run->ranks - 1);
        }
        if (from != to) {
            run->pairs[run->pair_count++] =
                (pair_traffic){(ptc_vertex)from, (ptc_vertex)to, messages, bytes};
        }
    }
    qsort(run->pairs, run->pair_count, sizeof *run->pairs, compare_pairs);
    return PTC_OK;
}

static ptc_status subtract_messages(program *run, const ptc_task *task, double calls,
                                    ptc_error *error) {
    ptc_message_graph graph = {0};
    calls /= ptc_task_calls(task);
    ptc_status status = ptc_task_graph(task, run->guest, &graph, error);
    for (int64_t i = 0; status == PTC_OK && i < graph.message_count; i++) {
        const ptc_graph_message *message = &graph.messages[i];
        const pair_traffic key = {.from = ptc_graph_source(&graph, message->flow),
                                  .to = ptc_graph_target(&graph, message->flow)};
        pair_traffic *pair = bsearch(&key, run->pairs, run->pair_count, sizeof key, compare_pairs);
        if (pair) {
            pair->messages -= calls;
            pair->bytes -= calls * (double)message->bytes;
        }
    }
    ptc_graph_release(&graph);
    return status;
}

/* The file does not say who the members of a smaller group were, so its messages stay in the
 * traffic. So do those of an algorithm that ran on the machine's own links. */
static ptc_status read_size(program *run, const ptc_algorithm *algorithm, json_t *size,
                            ptc_error *error) {
    json_int_t bytes = 0, calls = 0, members = 0;
    json_t *root = NULL;
    if (json_unpack(size, "{s:I, s:I, s:I, s:o}", "bytes", &bytes, "calls", &calls, "members",
                    &members, "root", &root) != 0 ||
        bytes < 0 || bytes > INT64_C(1) << 36 || calls < 0 ||
        !(json_is_null(root) || json_is_integer(root)) || json_integer_value(root) >= run->ranks) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "a size of %s needs valid \"bytes\", \"calls\", \"members\" and \"root\"",
                        ptc_operation_name(algorithm->operation));
    }
    ptc_task task = ptc_collective_task(algorithm->operation, run->guest, run->ranks, bytes);
    task.problem.root = json_integer_value(root) > 0 ? (int32_t)json_integer_value(root) : 0;
    task.every_root = json_is_null(root);
    const ptc_cost_terms terms = {.figures = PTC_LINK_FIGURES_DEFAULT, .hops = 1, .load = 1};
    if (members != run->ranks || calls == 0 || algorithm->native ||
        algorithm->operation == PTC_SORT ||
        (algorithm->applies && algorithm->applies(&task.problem, NULL) != PTC_OK) ||
        algorithm->cost(&task.problem, &terms).messages > MAX_EXPLAINED_MESSAGES) {
        return PTC_OK;
    }
    PTC_TRY(ptc_task_list_add(run->list, task, (double)calls, error));
    task.algorithm = algorithm;
    return subtract_messages(run, &task, (double)calls, error);
}

static ptc_status read_collective(program *run, json_t *entry, ptc_error *error) {
    const char *operation_name = "", *algorithm_name = "";
    json_t *sizes = NULL;
    json_unpack(entry, "{s:s, s:s, s?o}", "operation", &operation_name, "algorithm",
                &algorithm_name, "sizes", &sizes);
    run->list->lacks_sizes |= !sizes;
    ptc_operation operation;
    const ptc_algorithm *algorithm;
    if (ptc_operation_find(operation_name, &operation, NULL) != PTC_OK ||
        ptc_algorithm_find(operation, algorithm_name, &algorithm, NULL) != PTC_OK) {
        return PTC_OK; /* such as a neighbourhood collective, whose messages are in the traffic */
    }
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        PTC_TRY(read_size(run, algorithm, json_array_get(sizes, i), error));
    }
    return PTC_OK;
}

/* Pairs whose numbers of messages are within a factor of two make one task, as if they were one
 * loop of the program. */
static ptc_status add_point_to_point(program *run, int count_class, ptc_error *error) {
    ptc_task task = {.kind = PTC_TASK_MESSAGE_LIST, .problem.size = run->ranks};
    int64_t capacity = 0;
    double messages = 0, bytes = 0;
    for (const pair_traffic *pair = run->pairs; pair < run->pairs + run->pair_count; pair++) {
        if (pair->messages < 1 || ilogb(pair->messages) != count_class) {
            continue;
        }
        if (!PTC_GROW(task.messages, capacity, task.message_count)) {
            free(task.messages);
            return PTC_FAIL_MEMORY(error);
        }
        const double mean_bytes = fmin(fmax(pair->bytes, 0) / pair->messages, 0x1p40);
        task.messages[task.message_count++] =
            (ptc_listed_message){pair->from, pair->to, (int64_t)mean_bytes};
        messages += pair->messages;
        bytes += mean_bytes;
    }
    if (task.message_count == 0) {
        return PTC_OK;
    }
    task.problem.bytes = (int64_t)(bytes / (double)task.message_count);
    return ptc_task_list_add(run->list, task, messages / (double)task.message_count, error);
}

static ptc_status read_program(program *run, const json_t *document, ptc_error *error) {
    const json_int_t ranks = json_integer_value(json_object_get(document, "ranks"));
    const json_t *traffic = json_object_get(document, "traffic");
    const json_t *collectives = json_object_get(document, "collectives");
    if (ranks < 1 || !json_is_array(traffic)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "it lacks \"ranks\" or \"traffic\"; make one with ptcube run --stats");
    }
    if (ranks > run->guest->node_count) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "its program has %lld ranks, and the guest %.200s only %d vertices; give "
                        "the --machine and --guest of that run",
                        (long long)ranks, run->guest->spec, run->guest->node_count);
    }
    run->ranks = (int32_t)ranks;
    run->pairs = ptc_allocate((int64_t)json_array_size(traffic), sizeof *run->pairs);
    PTC_TRY(run->pairs ? read_traffic(run, traffic, error) : PTC_FAIL_MEMORY(error));
    for (size_t i = 0; i < json_array_size(collectives); i++) {
        PTC_TRY(read_collective(run, json_array_get(collectives, i), error));
    }
    for (int count_class = COUNT_CLASSES - 1; count_class >= 0; count_class--) {
        PTC_TRY(add_point_to_point(run, count_class, error));
    }
    return run->list->count > 0 ? PTC_OK
                                : PTC_FAIL(error, PTC_ERR_INPUT, "its program sent no messages");
}

ptc_status ptc_task_list_read_statistics(const char *path, const ptc_network *guest,
                                         ptc_task_list *list, ptc_error *error) {
    json_t *document = NULL;
    PTC_TRY(ptc_statistics_load(path, guest, &document, &list->recording, error));
    program run = {.guest = guest, .list = list};
    ptc_error cause;
    ptc_status status = read_program(&run, document, &cause);
    free(run.pairs);
    json_decref(document);
    return status == PTC_OK ? PTC_OK
                            : PTC_FAIL(error, status, "cannot use '%.200s' as a workload: %.400s",
                                       path, cause.message);
}
