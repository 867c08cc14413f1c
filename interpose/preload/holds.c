#include "holds.h"

#include "job.h"

#include "handle_map.h"

#include <stdlib.h>

typedef struct hold {
    int holders;
    int type_frees, op_frees; /* put off */
} hold;

static ptc_handle_map holds;

void ptc_hold(void *handle) {
    if (!handle) {
        return;
    }
    hold *held = ptc_handle_map_find(&holds, handle);
    if (!held) {
        held = ptc_job_allocate(1, sizeof *held);
        if (!ptc_handle_map_add(&holds, handle, held)) {
            ptc_job_stop("out of memory");
        }
    }
    held->holders++;
}

void ptc_let_go(void *handle) {
    hold *held = handle ? ptc_handle_map_find(&holds, handle) : NULL;
    if (!held || --held->holders > 0) {
        return;
    }
    ptc_handle_map_remove(&holds, handle);
    for (int i = 0; i < held->type_frees; i++) {
        MPI_Type_free(&(MPI_Datatype){handle});
    }
    for (int i = 0; i < held->op_frees; i++) {
        MPI_Op_free(&(MPI_Op){handle});
    }
    free(held);
}

int ptc_MPI_Type_free(MPI_Datatype *type) {
    hold *held = type ? ptc_handle_map_find(&holds, *type) : NULL;
    if (!held) {
        return MPI_Type_free(type);
    }
    held->type_frees++;
    *type = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

int ptc_MPI_Op_free(MPI_Op *op) {
    hold *held = op ? ptc_handle_map_find(&holds, *op) : NULL;
    if (!held) {
        return MPI_Op_free(op);
    }
    held->op_frees++;
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}
