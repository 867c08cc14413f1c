/* MPI-IO. Files are not on the emulated network, so MPI does the work, and the calls are counted
 * and timed apart. A rank does not relay while MPI works. So before a collective call the members
 * wait for each other, still relaying, after which none needs a relay for the call to finish. */
#include "mpi/constructors.h"

#include "handle_map.h"
#include "mpi/bypass.h"
#include "mpi/mpi_request.h"
#include "mpi/relay_thread.h"
#include "mpi/waiting.h"

/* From each open file to a communicator of its members, which the program does not know. */
static ptc_handle_map files;

typedef struct file_call {
    ptc_call_number call;
    double start_s;
    bool uses_requests;
    ptc_bypass bypass;
} file_call;

static void end_work(const file_call *work) {
    if (work->uses_requests) {
        ptc_relay_thread_release();
    }
    ptc_bypass_end(work->bypass);
    ptc_job.tally.file_calls[work->call]++;
    ptc_job.tally.file_ns[work->call] += (int64_t)(1e9 * (ptc_wall_s() - work->start_s));
}

static void wait_for_members(const ptc_comm *members) {
    MPI_Request request;
    MPI_Ibarrier(members->native, &request);
    ptc_wait_native(&request, MPI_STATUS_IGNORE);
}

/* `members` is NULL for an independent call, and for a bad handle, which MPI will refuse. */
static file_call begin(ptc_comm *members, bool is_immediate) {
    double start_s = ptc_wall_s();
    if (members) {
        wait_for_members(members);
    }
    /* Open MPI lists its file requests without a lock, and any call that polls walks that list. */
    const bool uses_requests = members || is_immediate;
    if (uses_requests) {
        ptc_relay_thread_hold();
    }
    /* MPI's I/O layer calls MPI itself, on communicators of its own. */
    return (file_call){ptc_thread.call, start_s, uses_requests, ptc_bypass_begin_uncounted(true)};
}

/* The rest of the block is MPI's work on a file, even if an error handler throws. */
#define FILE_WORK(...) const file_call work __attribute__((cleanup(end_work))) = begin(__VA_ARGS__)

static ptc_comm *members_of(MPI_File file) {
    return ptc_handle_map_find(&files, file);
}

#define FIRST(file, ...) file
#define FIRST_OF(...) FIRST(__VA_ARGS__, none)
#define HANDED_OVER(name, members, ...)                                                            \
    int ptc_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                                  \
        FILE_WORK(members, false);                                                                 \
        return name(PTC_ARGUMENTS(__VA_ARGS__));                                                   \
    }
#define FILE_ALONE(name, ...) HANDED_OVER(name, NULL, __VA_ARGS__)
#define FILE_COLLECTIVE(name, ...)                                                                 \
    HANDED_OVER(name, members_of(FIRST_OF(PTC_ARGUMENTS(__VA_ARGS__))), __VA_ARGS__)
#define INTERCEPTED(name, ...)
#include "abi/calls.def"

static void release_members(ptc_comm *members) {
    MPI_Comm_free(&members->native);
    ptc_comm_release(members);
}

static int open_natively(ptc_comm *members, const char *path, int mode, MPI_Info info,
                         MPI_File *file) {
    FILE_WORK(members, false);
    return MPI_File_open(members->native, path, mode, info, file);
}

int ptc_MPI_File_open(ptc_comm *comm, const char *path, int mode, MPI_Info info, MPI_File *file) {
    if (ptc_comm_is_inter(comm)) {
        return ptc_comm_raise(comm, MPI_ERR_COMM);
    }
    ptc_comm *members = ptc_comm_copy(comm, 0);
    ptc_native_barrier(comm);
    bool had_lock = ptc_lock_suspend();
    int code = MPI_Comm_split(comm->native, 0, 0, &members->native);
    ptc_lock_resume(had_lock);
    if (code != MPI_SUCCESS) {
        ptc_comm_release(members);
        return code;
    }
    code = open_natively(members, path, mode, info, file);
    if (code != MPI_SUCCESS) {
        release_members(members);
    } else if (!ptc_handle_map_add(&files, *file, members)) {
        ptc_job_stop("out of memory");
    }
    return code;
}

static int close_natively(ptc_comm *members, MPI_File *file) {
    FILE_WORK(members, false);
    return MPI_File_close(file);
}

/* The handle is forgotten first, since another thread may be given it as soon as it is closed. */
int ptc_MPI_File_close(MPI_File *file) {
    ptc_comm *members = file ? members_of(*file) : NULL;
    if (members) {
        ptc_handle_map_remove(&files, *file);
    }
    int code = close_natively(members, file);
    if (members) {
        release_members(members);
    }
    return code;
}

/* The request gets a record, which completes it with MPI_Test. MPICH's MPI_Request_get_status,
 * which is how a request without one is watched, would never move it on. */
static int adopt(int code, MPI_Request *request) {
    if (code == MPI_SUCCESS) {
        ptc_mpi_request *record = ptc_mpi_request_create(&ptc_world);
        record->companion = *request;
        record->reports_companion = true;
        *request = record->handle;
    }
    return code;
}

#define IMMEDIATE(name, ...)                                                                       \
    static int start_##name(MPI_File file, PTC_PARAMETERS(__VA_ARGS__), MPI_Request *request) {    \
        FILE_WORK(NULL, true);                                                                     \
        return name(file, PTC_ARGUMENTS(__VA_ARGS__), request);                                    \
    }                                                                                              \
    int ptc_##name(MPI_File file, PTC_PARAMETERS(__VA_ARGS__), MPI_Request *request) {             \
        return adopt(start_##name(file, PTC_ARGUMENTS(__VA_ARGS__), request), request);            \
    }

/* A non-blocking collective access is done as the independent one, which has the same effect. ROMIO
 * would otherwise call MPI later, from inside any other call, where it cannot be told from the
 * program. */
#define AS_INDEPENDENT(name, independent, ...)                                                     \
    int ptc_##name(MPI_File file, PTC_PARAMETERS(__VA_ARGS__), MPI_Request *request) {             \
        return ptc_##independent(file, PTC_ARGUMENTS(__VA_ARGS__), request);                       \
    }
#define IMMEDIATES(name, suffix, ...)                                                              \
    IMMEDIATE(name##suffix, __VA_ARGS__, MPI_Datatype)                                             \
    IMMEDIATE(name##_shared##suffix, __VA_ARGS__, MPI_Datatype)                                    \
    IMMEDIATE(name##_at##suffix, MPI_Offset, __VA_ARGS__, MPI_Datatype)                            \
    AS_INDEPENDENT(name##_all##suffix, name##suffix, __VA_ARGS__, MPI_Datatype)                    \
    AS_INDEPENDENT(name##_at_all##suffix, name##_at##suffix, MPI_Offset, __VA_ARGS__, MPI_Datatype)

IMMEDIATES(MPI_File_iread, , void *, int)
IMMEDIATES(MPI_File_iwrite, , const void *, int)
#ifdef PTC_HAS_LARGE_COUNTS
IMMEDIATES(MPI_File_iread, _c, void *, MPI_Count)
IMMEDIATES(MPI_File_iwrite, _c, const void *, MPI_Count)
#endif
