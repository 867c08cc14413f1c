/* From MPI's functions to ours: handles become objects, and an error goes to its handler. */
#include "comm.h"
#include "datatype.h"

typedef struct call {
    bool is_local;
    int code;
    own_object *subject; /* whose handler gets an error; NULL for the world's */
} call;

static void require(call *made, const void *object, int code) {
    if (!object && made->code == MPI_SUCCESS) {
        made->code = code;
    }
}

static void note_subject(call *made, const void *handle, own_kind kind, int code) {
    if (!made->subject && made->code == MPI_SUCCESS) {
        made->subject = ptc_own_find(handle, kind);
        require(made, made->subject, code);
    }
}

/* MPI_FILE_NULL has an error handler, and nothing else. */
static void note_file(call *made, MPI_File handle) {
    const bool is_open = handle != MPI_FILE_NULL && ptc_own_find(handle, OWN_FILE);
    made->subject = ptc_own_find(is_open ? handle : MPI_FILE_NULL, OWN_FILE);
    made->code =
        is_open || (made->is_local && handle == MPI_FILE_NULL) ? MPI_SUCCESS : MPI_ERR_FILE;
}

static int conclude(const call *made, const char *name, int code) {
    own_object *blamed = ptc_own_take_blamed();
    ptc_own_wake_others();
    if (code != MPI_SUCCESS) {
        const own_object *subject = blamed ? blamed : made->subject;
        ptc_own_raise(subject ? subject : ptc_own_find(MPI_COMM_WORLD, OWN_COMM), name, code);
    }
    ptc_own_release(blamed);
    return code;
}

#define NOTE_MPI_Comm(handle) ~, note_subject(&made, handle, OWN_COMM, MPI_ERR_COMM)
#define NOTE_MPI_Win(handle) ~, note_subject(&made, handle, OWN_WIN, MPI_ERR_WIN)
#define NOTE_MPI_File(handle) ~, note_file(&made, handle)
#define NOTE_MPI_Group(handle) ~, require(&made, ptc_own_find(handle, OWN_GROUP), MPI_ERR_GROUP)
#define NOTE_MPI_Datatype(handle)                                                                  \
    ~, made.is_local ? require(&made, ptc_own_type(handle), MPI_ERR_TYPE) : (void)0
#define NOTE_MPI_Op(handle)                                                                        \
    ~, made.is_local ? require(&made, ptc_own_find(handle, OWN_OP), MPI_ERR_OP) : (void)0
#define NOTE_ARGUMENT(type, name) PTC_LOOK_UP(NOTE, type, name, (void)0)

#define FIND_MPI_Comm(handle) ~, ptc_own_find(handle, OWN_COMM)
#define FIND_MPI_Datatype(handle) ~, ptc_own_type(handle)
#define FIND_MPI_Errhandler(handle) ~, ptc_own_find(handle, OWN_HANDLER)
#define FIND_MPI_File(handle) ~, ptc_own_find(handle, OWN_FILE)
#define FIND_MPI_Group(handle) ~, ptc_own_find(handle, OWN_GROUP)
#define FIND_MPI_Info(handle) ~, ptc_own_find(handle, OWN_INFO)
#define FIND_MPI_Op(handle) ~, ptc_own_find(handle, OWN_OP)
#define FIND_MPI_Win(handle) ~, ptc_own_find(handle, OWN_WIN)
#define AS_OBJECT(type, name) PTC_LOOK_UP(FIND, type, name, name)

#define BODY(name, local, ...)                                                                     \
    {                                                                                              \
        call made = {.is_local = (local)};                                                         \
        PTC_EACH(NOTE_ARGUMENT, __VA_ARGS__);                                                      \
        return conclude(&made, #name,                                                              \
                        made.code ? made.code : ptc_own_##name(PTC_EACH(AS_OBJECT, __VA_ARGS__))); \
    }

#define CHECKED(name, ...)                                                                         \
    OWN_PLAIN(int, name, PTC_PARAMETERS(__VA_ARGS__)) BODY(name, true, __VA_ARGS__)
#define PLAIN(...)
#include "local_calls.def"

#define INTERCEPTED(name, ...)                                                                     \
    int ptc_checked_##name(__VA_ARGS__);                                                           \
    int ptc_checked_##name(PTC_PARAMETERS(__VA_ARGS__)) BODY(name, false, __VA_ARGS__)
#define IGNORE(type, name) (void)(name)
#define UNSUPPORTED(name, ...)                                                                     \
    int ptc_checked_##name(__VA_ARGS__);                                                           \
    int ptc_checked_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                          \
        PTC_EACH(IGNORE, __VA_ARGS__);                                                             \
        return conclude(&(call){0}, #name, MPI_ERR_UNSUPPORTED_OPERATION);                         \
    }
#include "abi/calls.def"

/* Without a declaration, a program would get SimGrid's function of that name. */
#define LOCAL(name) _Static_assert(sizeof &(name), "");
#define INTERCEPTED(...)
#include "abi/calls.def"

void ptc_own_mpi_start(ptc_own_setup setup) {
    ptc_own = setup;
    ptc_own_errors_start();
    ptc_own_info_start();
    ptc_own_ops_start();
    ptc_own_world_start();
    ptc_own_files_start();
}
