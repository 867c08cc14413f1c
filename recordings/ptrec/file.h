/* The .ptrec file: a preamble, a head with the facts, the sites and the length of each rank's ops,
 * then the ops, rank after rank, and a checksum of it all. docs/formats.md has the layout. */
#ifndef PTC_PTREC_FILE_H
#define PTC_PTREC_FILE_H

#include "recording.h"

#include <stdio.h>

#define PTC_PTREC_MAGIC "\x89PTREC\r\n"

/* The preamble is four words of 8 bytes, lowest first: the magic, the version, the file's length
 * and the head's. */
enum { PTC_PTREC_VERSION = 1, PTC_PTREC_WORD_BYTES = 8, PTC_PTREC_PREAMBLE_BYTES = 32 };
enum { PTC_PTREC_MESSAGES_DIFFER = 1, PTC_PTREC_MARKED = 2, PTC_PTREC_POLLS_DEPEND_ON_TIME = 4 };

typedef struct ptc_recorded_rank {
    int64_t start, end; /* of its ops, in the file */
    int32_t *sites;     /* by its own numbers, less 1; NULL if it uses the common ones */
    int32_t site_count;
} ptc_recorded_rank;

struct ptc_recording {
    int descriptor;
    char *name;
    int64_t size;
    uint8_t *head; /* the texts point into it */
    ptc_recording_facts facts;
    int32_t rank_count, site_count;
    ptc_recorded_rank *ranks;
    ptc_site *sites;
    char **descriptions;
};

/* Takes over the descriptor, also on failure. */
ptc_status ptc_ptrec_read(int descriptor, const char *name, ptc_recording **recording,
                          ptc_error *error);
ptc_status ptc_ptrec_open(const char *path, ptc_recording **recording, ptc_error *error);
ptc_status ptc_ptrec_save(const ptc_recording *recording, const char *path, ptc_error *error);

#endif
