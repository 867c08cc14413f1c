#include "recorder.h"

#include "abi/backend.h"
#include "describe/layer.h"
#include "messages.h"
#include "platform_types.h"
#include "ptrec/codec.h"
#include "settings/take.h"
#include "sites.h"
#include "values.h"
#include "watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

enum { BUFFERED_BYTES = 16384 };

static struct {
    char path[64];
    int ranks, rank;
    ptc_op_encoder encoder;
    ptc_take_end end;
} take;

static _Noreturn void give_up(const char *reason) {
    ptc_warn("ptcube", "cannot record rank %d: %s", take.rank, reason);
    MPI_Abort(MPI_COMM_WORLD, PTC_EXIT_FAILED);
    _exit(PTC_EXIT_FAILED);
}

static _Noreturn void give_up_on_file(void) {
    char reason[200];
    snprintf(reason, sizeof reason, "%s, in a temporary file; TMPDIR names another folder",
             strerror(errno));
    give_up(reason);
}

/* The file is open only meanwhile, because programs close descriptors that they do not know, and
 * thousands of simulated ranks share one process. */
static void append(struct iovec head, struct iovec rest) {
    const int programs_errno = errno;
    const int file = open(take.path, O_WRONLY | O_APPEND | O_CLOEXEC);
    errno = file < 0 ? errno : ENOSPC; /* a short write sets none */
    if (file < 0 ||
        writev(file, (struct iovec[]){head, rest}, 2) != (ssize_t)(head.iov_len + rest.iov_len)) {
        give_up_on_file();
    }
    close(file);
    errno = programs_errno;
}

static void append_frames(ptc_frame_kind kind, const void *data, size_t size) {
    for (size_t done = 0; done < size; done += PTC_MAX_FRAME_BYTES) {
        const size_t bytes = size - done < PTC_MAX_FRAME_BYTES ? size - done : PTC_MAX_FRAME_BYTES;
        ptc_frame frame = {take.ranks, take.rank, kind, (int32_t)bytes};
        append((struct iovec){&frame, sizeof frame}, (struct iovec){(char *)data + done, bytes});
    }
}

static void flush_ops(void) {
    append_frames(PTC_FRAME_OPS, take.encoder.output.data, take.encoder.output.size);
    take.encoder.output.size = 0;
}

static void put(const ptc_op *op) {
    ptc_error error;
    if (ptc_op_encode(&take.encoder, op, &error) != PTC_OK) {
        give_up(error.message);
    }
    take.end.calls += !op->same_call && op->kind > PTC_OP_SLEEP;
    if (take.encoder.output.size >= BUFFERED_BYTES) {
        flush_ops();
    }
}

static void announce_site(const char *text) {
    append_frames(PTC_FRAME_SITE, text, strlen(text));
}

static int32_t site(ptc_call_number call, const void *return_address) {
    return ptc_site_number(call, return_address, announce_site);
}

static void omit(const char *sentence) {
    append_frames(PTC_FRAME_NOTE, sentence, strlen(sentence));
}

/* Each real rank has a file on its own host. They go to rank 0's in turn, and are left empty. */
static void gather(void) {
    enum { PIECE_BYTES = 1 << 20 };
    char *piece = ptc_describe_allocate(PIECE_BYTES, 1);
    MPI_Comm all;
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &all);
    for (int rank = 1; take.rank == 0 && rank < take.ranks; rank++) {
        for (int bytes = 1; bytes > 0;) {
            MPI_Status status;
            MPI_Recv(piece, PIECE_BYTES, MPI_BYTE, rank, 0, all, &status);
            MPI_Get_count(&status, MPI_BYTE, &bytes);
            append((struct iovec){piece, (size_t)bytes}, (struct iovec){0});
        }
    }
    const int file = take.rank == 0 ? -1 : open(take.path, O_RDWR | O_CLOEXEC);
    for (ssize_t bytes = take.rank > 0; bytes > 0;) {
        bytes = read(file, piece, PIECE_BYTES);
        if (bytes < 0 || (bytes == 0 && ftruncate(file, 0) != 0)) {
            give_up_on_file();
        }
        MPI_Send(piece, (int)bytes, MPI_BYTE, 0, 0, all);
    }
    if (file >= 0) {
        close(file);
    }
    MPI_Comm_free(&all);
    free(piece);
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. This is the oldest,
 * so the program's own callbacks are recorded. */
static int finish(MPI_Comm self, int key, void *value, void *state) {
    (void)self, (void)key, (void)value, (void)state;
    ptc_describe_stop();
    flush_ops();
    for (int kind = 0; kind < PTC_OMISSION_COUNT; kind++) {
        if (ptc_is_omitted[kind]) {
            omit(ptc_omission_notes[kind]);
        }
    }
    take.end.marked = take.encoder.marked;
    take.end.polls_depend_on_time = ptc_layer.polls_depend_on_time;
    append_frames(PTC_FRAME_END, &take.end, sizeof take.end);
    ptc_op_encoder_free(&take.encoder);
    if (!PTC_IS_SIMULATED) {
        gather();
    }
    ptc_backend_finish(true);
    return MPI_SUCCESS;
}

bool ptc_recorder_is_wanted(void) {
    return getenv(PTC_TAKE_VARIABLE);
}

int32_t ptc_recorder_per_node(void) {
    const char *text = getenv("PTCUBE_PER_NODE");
    int64_t count = 1;
    ptc_error error;
    if (text && *text && ptc_parse_integer(text, 1, INT32_MAX, &count, &error) != PTC_OK) {
        give_up(error.message);
    }
    return (int32_t)count;
}

void ptc_recorder_start(int thread_level, int32_t per_node) {
    const char *path = getenv(PTC_TAKE_VARIABLE);
    snprintf(take.path, sizeof take.path, "%s", path ? path : "");
    MPI_Comm_size(MPI_COMM_WORLD, &take.ranks);
    MPI_Comm_rank(MPI_COMM_WORLD, &take.rank);
    take.encoder = ptc_op_encoder_start(take.ranks);
    if (per_node > 1 && take.rank == 0) {
        char sentence[80];
        snprintf(sentence, sizeof sentence, "The program saw %d ranks on each node.", per_node);
        omit(sentence);
    }
    ptc_error error;
    if (ptc_watchdog_start(take.rank, &error) != PTC_OK) {
        give_up(error.message);
    }
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    ptc_describe_start((ptc_op_sink){.put = put, .site = site, .omit = omit}, thread_level);
}
