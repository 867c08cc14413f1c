#include "node.h"

#include "abi/calls.h"

#include <stdio.h>

static int32_t own_node;
static __typeof__(ptc_pmpi.MPI_Comm_split_type) split_by_host;

/* A node has no parts, so a socket or a cache is the whole of it. */
static int colour_of(int type) {
    return type == PTC_COMM_TYPE_CLUSTER ? 0 : own_node;
}

/* MPI's own call checks the arguments, and says who takes part. */
static int split_by_node(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *result) {
    int code = split_by_host(comm, type, key, info, result);
    if (code != MPI_SUCCESS) {
        return code;
    }
    const bool takes_part = *result != MPI_COMM_NULL;
    if (takes_part) {
        MPI_Comm_free(result);
    }
    return MPI_Comm_split(comm, takes_part ? colour_of(type) : MPI_UNDEFINED, key, result);
}

static int name_node(char *name, int *length) {
    *length = snprintf(name, MPI_MAX_PROCESSOR_NAME, "node-%d", own_node);
    return MPI_SUCCESS;
}

void ptc_node_adopt(int32_t node) {
    own_node = node;
    if (!split_by_host) {
        split_by_host = PTC_NATIVE(MPI_Comm_split_type);
        ptc_pmpi.MPI_Comm_split_type = split_by_node;
        ptc_pmpi.MPI_Get_processor_name = name_node;
    }
}
