/* Telling whether a file that a sweep reads is still the same. */
#ifndef PTC_DIGEST_H
#define PTC_DIGEST_H

#include <ptcube/base.h>

typedef struct ptc_digest {
    char text[9];
} ptc_digest;

/* 32-bit FNV-1a of the content, in hexadecimal. Refuses a pipe, which many runs cannot share. */
ptc_status ptc_digest_file(const char *path, ptc_digest *digest, ptc_error *error);

#endif
