/* A workload: the tasks whose total time `best` lowers. */
#ifndef PTC_TASK_LIST_H
#define PTC_TASK_LIST_H

#include "graph_files/statistics_file.h"
#include "model/predict.h"

typedef struct ptc_repeated_task {
    ptc_task task; /* a collective's algorithm is NULL if any will do */
    double calls;
} ptc_repeated_task;

/* Starts as all zeros. It owns its tasks' `messages`. */
typedef struct ptc_task_list {
    ptc_repeated_task *items;
    int64_t count, capacity;
    ptc_switching switching; /* of the runtime that will run them */
    bool lacks_sizes;        /* a statistics file had collectives, but not their sizes */
    /* NULL, or the recording that the tasks sum up. Its replay is then the workload's time. */
    struct ptc_recording *recording;
} ptc_task_list;

ptc_status ptc_task_list_add(ptc_task_list *list, ptc_task task, double calls, ptc_error *error);
void ptc_task_list_release(ptc_task_list *list);

/* Reads what --for takes: "bcast:64,sort:64K", or the path of a statistics file or a recording.
 * Release the list even if this fails. */
ptc_status ptc_task_list_read(const char *text, const ptc_network *guest, ptc_task_list *list,
                              ptc_error *error);
ptc_status ptc_task_list_read_statistics(const char *path, const ptc_network *guest,
                                         ptc_task_list *list, ptc_error *error);

/* A collective among the guest's first `members` vertices, on the benchmark's default types. */
ptc_task ptc_collective_task(ptc_operation operation, const ptc_network *guest, int32_t members,
                             int64_t bytes);

/* "bcast", "exchange", "halo" or "point-to-point". */
const char *ptc_task_name(const ptc_task *task);

#endif
