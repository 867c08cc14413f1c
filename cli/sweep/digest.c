#include "digest.h"

#include "failure.h"
#include "files.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const uint32_t FNV_BASIS = 2166136261U;
static const uint32_t FNV_PRIME = 16777619U;

ptc_status ptc_digest_file(const char *path, ptc_digest *digest, ptc_error *error) {
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode))) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "every run reads '%.500s' again; give a regular file in its place", path);
    }
    FILE *stream;
    PTC_TRY(ptc_file_open_text(path, "file", &stream, error));
    uint32_t hash = FNV_BASIS;
    for (int byte; (byte = getc_unlocked(stream)) != EOF;) {
        hash = (hash ^ (uint32_t)byte) * FNV_PRIME;
    }
    fclose(stream);
    snprintf(digest->text, sizeof digest->text, "%08" PRIx32, hash);
    return PTC_OK;
}
