#include "task_list.h"

#include "allocate.h"
#include "failure.h"
#include "values.h"

enum { MAX_TASK_BYTES = INT32_MAX };

ptc_status ptc_task_list_add(ptc_task_list *list, ptc_task task, double calls, ptc_error *error) {
    if (!PTC_GROW(list->items, list->capacity, list->count)) {
        free(task.messages);
        return PTC_FAIL_MEMORY(error);
    }
    list->items[list->count++] = (ptc_repeated_task){task, calls};
    return PTC_OK;
}

void ptc_task_list_release(ptc_task_list *list) {
    if (list->recording) {
        ptc_installed_replayer->close(list->recording);
    }
    for (int64_t i = 0; i < list->count; i++) {
        free(list->items[i].task.messages);
    }
    free(list->items);
    *list = (ptc_task_list){0};
}

static int64_t item_bytes_of(ptc_operation operation) {
    switch (operation) {
    case PTC_REDUCE:
    case PTC_ALLREDUCE:
    case PTC_SCAN:
    case PTC_EXSCAN:
    case PTC_REDUCE_SCATTER:
        return sizeof(int32_t);
    case PTC_SORT:
        return sizeof(int64_t);
    default:
        return 1;
    }
}

ptc_task ptc_collective_task(ptc_operation operation, const ptc_network *guest, int32_t members,
                             int64_t bytes) {
    const int64_t item_bytes = item_bytes_of(operation);
    bytes = operation == PTC_BARRIER ? 0 : (bytes + item_bytes - 1) / item_bytes * item_bytes;
    return (ptc_task){
        .problem = {.operation = operation,
                    .size = members,
                    .petersen = guest->kind == PTC_NETWORK_HP && members == guest->node_count,
                    .bytes = bytes,
                    .own_bytes = bytes,
                    .item_bytes = item_bytes,
                    .commutative = true,
                    .varying = operation == PTC_SORT}};
}

const char *ptc_task_name(const ptc_task *task) {
    return task->kind == PTC_TASK_COLLECTIVE ? ptc_operation_name(task->problem.operation)
           : task->kind == PTC_TASK_EXCHANGE ? "exchange"
           : task->kind == PTC_TASK_HALO     ? "halo"
                                             : "point-to-point";
}

/* It cuts `entry` at its colon. */
static ptc_status read_entry(char *entry, const ptc_network *guest, ptc_task_list *list,
                             ptc_error *error) {
    char *size = entry;
    strsep(&size, ":");
    ptc_operation operation = PTC_OPERATION_COUNT;
    ptc_error cause;
    const bool is_halo = ptc_is_spelling_of(entry, "halo");
    if (!is_halo && !ptc_is_spelling_of(entry, "exchange") &&
        ptc_operation_find(entry, &operation, &cause) != PTC_OK) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "%.400s, or exchange or halo%s", cause.message,
                        size ? "" : "; there is no statistics file of that name either");
    }
    if (!size && operation != PTC_BARRIER) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "%.40s lacks its size; write it as in %.40s:64K",
                        entry, entry);
    }
    int64_t bytes = 0;
    PTC_TRY(size ? ptc_parse_size(size, &bytes, error) : PTC_OK);
    if (bytes > MAX_TASK_BYTES) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "the size %.40s is too large; keep below 2 GiB",
                        size);
    }
    ptc_task task = operation == PTC_OPERATION_COUNT
                        ? (ptc_task){.kind = is_halo ? PTC_TASK_HALO : PTC_TASK_EXCHANGE,
                                     .problem.bytes = bytes}
                        : ptc_collective_task(operation, guest, guest->node_count, bytes);
    return ptc_task_list_add(list, task, 1, error);
}

ptc_status ptc_task_list_read(const char *text, const ptc_network *guest, ptc_task_list *list,
                              ptc_error *error) {
    if (ptc_workload_path(text)) {
        return ptc_task_list_read_statistics(text, guest, list, error);
    }
    char *copy = strdup(text);
    if (!copy) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_error cause;
    ptc_status status = PTC_OK;
    for (char *rest = copy; rest && status == PTC_OK;) {
        status = read_entry(strsep(&rest, ","), guest, list, &cause);
    }
    free(copy);
    return status == PTC_OK ? PTC_OK : PTC_FAIL(error, status, "--for: %.500s", cause.message);
}
