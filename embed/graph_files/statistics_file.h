/* A program's statistics, from the file that `ptcube run` saves or from a recording. */
#ifndef PTC_STATISTICS_FILE_H
#define PTC_STATISTICS_FILE_H

#include "graph/network.h"

#include <jansson.h>

struct ptc_format_options;
struct ptc_model;
struct ptc_prediction;
struct ptc_recording;
struct ptc_tuning;

/* Replaying takes the layers above this one. A program that has them installs these functions
 * before it reads any network. */
typedef struct ptc_replayer {
    ptc_status (*open)(const char *path, const struct ptc_format_options *options,
                       struct ptc_recording **recording, ptc_error *error);
    ptc_status (*summarise)(const struct ptc_recording *recording, const ptc_network *guest,
                            json_t **document, ptc_error *error);
    /* `tuning` may be NULL. */
    ptc_status (*time)(const struct ptc_recording *recording, const struct ptc_model *model,
                       const struct ptc_tuning *tuning, struct ptc_prediction *prediction,
                       ptc_error *error);
    void (*close)(struct ptc_recording *recording);
} ptc_replayer;

extern const ptc_replayer *ptc_installed_replayer;

/* Gives at least "ranks", "traffic" and "collectives". A recording's collectives become messages by
 * the algorithms for `guest`, or for a cube if that is NULL. The caller calls json_decref. Unless
 * `kept` is NULL, a recording stays open there, even after a failure. */
ptc_status ptc_statistics_load(const char *path, const ptc_network *guest, json_t **document,
                               struct ptc_recording **kept, ptc_error *error);
/* Whether the path ends as a recording's does: .ptrec, .goal, .ti or .otf2. */
bool ptc_is_recording_path(const char *path);
bool ptc_is_statistics_path(const char *path);

#endif
