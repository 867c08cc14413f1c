/* A recording: what each rank of a program did, on no machine in particular. An open one never
 * changes, so any number of threads may read it, each through a cursor of its own. Memory grows
 * with the ranks and the call sites, but not with the length. ptrec/writer.h makes one. */
#ifndef PTC_RECORDING_H
#define PTC_RECORDING_H

#include "graph_files/statistics_file.h"
#include "op.h"

#include <stddef.h>

enum { PTC_MAX_RECORDED_RANKS = 1 << 20 };

typedef struct ptc_recording ptc_recording;
typedef struct ptc_cursor ptc_cursor;

/* What is unknown is "" or 0. A writer takes NULL for "". */
typedef struct ptc_site {
    const char *call, *file, *function;
    int32_t line;
} ptc_site;

typedef struct ptc_recording_facts {
    const char *program;
    int32_t takes;        /* how many runs of the program went into it */
    bool messages_differ; /* between the takes */
    bool
        polls_depend_on_time; /* a rank polled for several things at once, or slept between polls */
    bool marked;              /* some rank has a PTC_OP_MARK */
    /* Sentences for the user, such as what the recording leaves out. */
    const char *const *notes;
    int32_t note_count;
} ptc_recording_facts;

/* Zeros, or NULL for the whole, give the defaults. */
typedef struct ptc_format_options {
    double flops; /* a node's speed, by which SimGrid's computation becomes time */
} ptc_format_options;

#define PTC_DEFAULT_FLOPS 1e9
/* "2e9", "2G", "2Gf" or "2Gflops". */
ptc_status ptc_parse_flops(const char *text, double *flops, ptc_error *error);

/* Opens any of the formats, and refuses a file that is cut short or damaged. It keeps one file
 * descriptor, so the file may then be removed. */
ptc_status ptc_recording_open(const char *path, const ptc_format_options *options,
                              ptc_recording **recording, ptc_error *error);
void ptc_recording_close(ptc_recording *recording);

/* What these return lasts as long as the recording. */
int32_t ptc_recording_ranks(const ptc_recording *recording);
const ptc_recording_facts *ptc_recording_about(const ptc_recording *recording);
/* Sites are numbered from 1 to the count, alike on all ranks. Site 0 is all unknown. */
int32_t ptc_recording_site_count(const ptc_recording *recording);
const ptc_site *ptc_recording_site(const ptc_recording *recording, int32_t site);
/* As in "MPI_Recv at halo.c:12", or NULL for site 0. */
const char *ptc_recording_describe_site(const ptc_recording *recording, int32_t site);

/* A cursor has a place in each rank's ops, and the ranks may be read in any order. */
ptc_status ptc_cursor_create(const ptc_recording *recording, ptc_cursor **cursor, ptc_error *error);
void ptc_cursor_destroy(ptc_cursor *cursor);
/* Never "not yet". What the op points to lasts until the cursor's next call. */
ptc_next ptc_cursor_next(ptc_cursor *cursor, int32_t rank, ptc_op *op, ptc_error *error);
void ptc_cursor_rewind(ptc_cursor *cursor, int32_t rank);
ptc_op_source ptc_cursor_source(ptc_cursor *cursor);

#endif
