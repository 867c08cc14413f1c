/* A take on its way from the ranks to the command that saves it. The command names a file, to which
 * the ranks append frames. Both are of one build, so this is not a format. */
#ifndef PTC_TAKE_H
#define PTC_TAKE_H

#include <stdint.h>

/* Holds the path of that file. Where it is set, the program runs on plain MPI and is recorded. */
#define PTC_TAKE_VARIABLE "PTCUBE_TAKE"

typedef enum ptc_frame_kind {
    PTC_FRAME_OPS,  /* an encoder's bytes */
    PTC_FRAME_SITE, /* the rank's next: the call, the address in its module, and the module */
    PTC_FRAME_NOTE,
    PTC_FRAME_END /* a ptc_take_end */
} ptc_frame_kind;

enum { PTC_MAX_FRAME_BYTES = 1 << 16 };

/* The bytes follow. A site is one line of text, with a space between its parts. */
typedef struct ptc_frame {
    int32_t ranks, rank, kind, bytes;
} ptc_frame;

typedef struct ptc_take_end {
    int64_t calls;
    int64_t marked, polls_depend_on_time;
} ptc_take_end;

#endif
