/* The folder of a sweep. A run writes NAME.partial, which becomes NAME.json once it is complete and
 * verified. sweep.options holds the options that all of them share. */
#ifndef PTC_FOLDER_H
#define PTC_FOLDER_H

#include <jansson.h>
#include <limits.h>
#include <ptcube/base.h>
#include <stdbool.h>

typedef enum ptc_folder_file_kind {
    PTC_FILE_RESULT,
    PTC_FILE_PARTIAL,
    PTC_FILE_SAMPLES,
    PTC_FILE_TRACE
} ptc_folder_file_kind;

typedef struct ptc_folder {
    const char *path;
    bool samples, traces; /* whether runs write those too */
} ptc_folder;

typedef struct ptc_folder_path {
    char text[PATH_MAX];
} ptc_folder_path;

ptc_folder_path ptc_folder_file(const ptc_folder *folder, const char *name,
                                ptc_folder_file_kind file);

/* Refuses a folder whose results were made with other options, or not by a sweep. `options` maps
 * their names to texts. Changes nothing. */
ptc_status ptc_folder_check(const ptc_folder *folder, json_t *options, ptc_error *error);
/* Makes the folder, checks it and records the options. It stays locked against other sweeps until
 * this process and its children have ended. */
ptc_status ptc_folder_claim(const ptc_folder *folder, json_t *options, ptc_error *error);

/* Fails if the result is there but is damaged or unfinished: no sweep leaves one so. */
ptc_status ptc_folder_has_result(const ptc_folder *folder, const char *name, bool *has,
                                 ptc_error *error);
/* Makes a result of a partial file that is finished, and says whether there was one. */
bool ptc_folder_accept(const ptc_folder *folder, const char *name);
/* Removes the samples and the trace of an earlier attempt. */
void ptc_folder_prepare(const ptc_folder *folder, const char *name);

/* Gives `into` the result's "clock", if there is one. On other hosts the ranks choose it. */
void ptc_folder_copy_clock(const ptc_folder *folder, const char *name, json_t *into);

#endif
