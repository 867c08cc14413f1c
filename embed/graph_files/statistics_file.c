#include "statistics_file.h"

#include "failure.h"
#include "files.h"

const ptc_replayer *ptc_installed_replayer;

bool ptc_is_recording_path(const char *path) {
    return ptc_path_ends_in(path, ".ptrec") || ptc_path_ends_in(path, ".goal") ||
           ptc_path_ends_in(path, ".ti") || ptc_path_ends_in(path, ".otf2");
}

bool ptc_is_statistics_path(const char *path) {
    return ptc_is_recording_path(path) || ptc_path_ends_in(path, ".json") ||
           ptc_file_peek(path) == '{';
}

ptc_status ptc_statistics_load(const char *path, const ptc_network *guest, json_t **document,
                               struct ptc_recording **kept, ptc_error *error) {
    if (!ptc_is_recording_path(path)) {
        return ptc_json_load(path, "statistics file", document, error);
    }
    const ptc_replayer *replayer = ptc_installed_replayer;
    if (!replayer) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.500s' is a recording, which the library does not read; give the file "
                        "that ptcube replay --stats makes of it",
                        path);
    }
    struct ptc_recording *recording = NULL;
    PTC_TRY(replayer->open(path, NULL, &recording, error));
    const ptc_status status = replayer->summarise(recording, guest, document, error);
    if (kept) {
        *kept = recording;
    } else {
        replayer->close(recording);
    }
    return status;
}
