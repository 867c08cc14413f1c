/* The program's communicators are MPI's own, made from the smaller world, so their groups,
 * topologies, attributes and error handlers are too. Each has a record here for its traffic. */
#ifndef PTC_COMMUNICATOR_H
#define PTC_COMMUNICATOR_H

#include "job.h"

#include <ptcube/collectives.h>

/* A communicator's contexts follow one another in this order. */
enum {
    PTC_FOR_MESSAGES,
    PTC_FOR_COLLECTIVES,
    PTC_FOR_NEIGHBOURS, /* or, in an intercommunicator, for collectives between the groups */
    PTC_FOR_LOCAL_GROUP,
    PTC_FOR_PARTITIONS,
    PTC_CONTEXTS_A_COMM
};
enum { PTC_CONTEXT_WINDOWS = PTC_CONTEXT_FIRST_FREE };

struct ptc_comm {
    MPI_Comm native; /* MPI_COMM_NULL once the program has freed it */
    int size, rank;  /* an intercommunicator's size is that of the remote group, which ranks name */
    int local_size;  /* of an intercommunicator, and otherwise 0 */
    ptc_vertex *vertices; /* by rank; an intercommunicator's local group follows */
    int *ranks;           /* by vertex */
    uint32_t context;
    int references;       /* the program's handle, and requests */
    bool returned_errors; /* its handler when it was freed */
    bool had_idup;
    ptc_group *group;                        /* made when first needed */
    struct ptc_neighbourhood *neighbourhood; /* likewise; one allocation */
    ptc_comm *local, *both;                  /* likewise; see ptc_comm_local and ptc_comm_whole */
    struct ptc_staged_call *staged_calls;    /* of an intercommunicator, oldest first */
};

extern ptc_comm ptc_world;

void ptc_comms_start(void);
void ptc_comms_stop(void);

static inline MPI_Comm ptc_comm_native(MPI_Comm handle) {
    return handle == MPI_COMM_WORLD ? ptc_job.world : handle;
}

/* The handle that the program knows. */
static inline MPI_Comm ptc_comm_public(MPI_Comm native) {
    return native == ptc_job.world ? MPI_COMM_WORLD : native;
}

ptc_comm *ptc_comm_look_up(MPI_Comm native);

/* NULL if it has no record. */
static inline ptc_comm *ptc_comm_find(MPI_Comm handle) {
    return handle == MPI_COMM_WORLD ? &ptc_world : ptc_comm_look_up(handle);
}

/* Whether a handle without a record could have come from a call that was let through. */
static inline bool ptc_comm_may_be_foreign(MPI_Comm handle) {
    return ptc_job.settings.allow_unsupported && handle != MPI_COMM_NULL;
}

/* Contexts that no communicator of the job has had or will have. */
uint32_t ptc_comm_new_context(void);

/* Makes the record of a new communicator, whose members are those of `like`. */
ptc_comm *ptc_comm_register(MPI_Comm native, MPI_Comm like, uint32_t context);

/* A record with the same members, for traffic of the library's own. It has no handle. */
ptc_comm *ptc_comm_copy(const ptc_comm *comm, uint32_t context);

static inline bool ptc_comm_is_inter(const ptc_comm *comm) {
    return comm->local_size > 0;
}

/* An intercommunicator's local group, and both its groups together, as intracommunicators that it
 * owns. An intracommunicator is its own whole. */
ptc_comm *ptc_comm_local(ptc_comm *comm);
ptc_comm *ptc_comm_whole(ptc_comm *comm);

/* The rank in `whole` of each member of `group`, or MPI_UNDEFINED. The caller frees the list. */
int *ptc_ranks_in(MPI_Group group, MPI_Group whole, int *count);

static inline ptc_comm *ptc_comm_retain(ptc_comm *comm) {
    comm->references++;
    return comm;
}
void ptc_comm_release(ptc_comm *comm);

/* Of an intracommunicator. */
ptc_group *ptc_comm_group(ptc_comm *comm);

/* Ends the job if the handler would, but names the program's call, where MPI would name the call to
 * the handler. It frees the handle. */
void ptc_abort_if_fatal(MPI_Errhandler handler, int code);

/* Calls the communicator's error handler, and returns the code. */
int ptc_comm_raise(ptc_comm *comm, int code);

static inline int ptc_comm_conclude(ptc_comm *comm, int code) {
    return code == MPI_SUCCESS ? code : ptc_comm_raise(comm, code);
}

/* MPI's code for an operation's result. A failure of the runtime itself stops the job. */
int ptc_code_of_failure(ptc_status status);

static inline int ptc_code_of(ptc_status status) {
    return status == PTC_OK ? MPI_SUCCESS : ptc_code_of_failure(status);
}

/* Like PTC_TRY, for MPI's codes. */
#define PTC_TRY_MPI(call)                                                                          \
    do {                                                                                           \
        int tried = (call);                                                                        \
        if (tried != MPI_SUCCESS) {                                                                \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#endif
