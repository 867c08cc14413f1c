#include "folder.h"

#include "document.h"
#include "failure.h"
#include "output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not *.json, so that this pattern finds the results alone. */
static const char *const OPTIONS_FILE = "sweep.options";
static const char *const RESULT_PATTERN = "*_*_*.json";

static const struct {
    const char *subfolder, *ending;
} places[] = {[PTC_FILE_RESULT] = {"", ".json"},
              [PTC_FILE_PARTIAL] = {"", ".partial"},
              [PTC_FILE_SAMPLES] = {"samples/", ".csv"},
              [PTC_FILE_TRACE] = {"traces/", ".json"}};

static ptc_folder_path path_within(const ptc_folder *folder, const char *subfolder,
                                   const char *name, const char *ending) {
    ptc_folder_path path;
    const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    snprintf(path.text, sizeof path.text, "%s%s%s%s%s", folder->path, slash, subfolder, name,
             ending);
    return path;
}

ptc_folder_path ptc_folder_file(const ptc_folder *folder, const char *name,
                                ptc_folder_file_kind file) {
    return path_within(folder, places[file].subfolder, name, places[file].ending);
}

static bool exists(ptc_folder_path path) {
    return access(path.text, F_OK) == 0;
}

static bool holds_results(const ptc_folder *folder) {
    DIR *listing = opendir(folder->path);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
        found = fnmatch(RESULT_PATTERN, entry->d_name, 0) == 0;
    }
    if (listing) {
        closedir(listing);
    }
    return found;
}

/* The first option of `these` that `those` lacks or gives another value, or NULL. */
static const char *first_difference(json_t *these, const json_t *those) {
    const char *name;
    json_t *value;
    json_object_foreach(these, name, value) {
        if (!json_equal(value, json_object_get(those, name))) {
            return name;
        }
    }
    return NULL;
}

static ptc_error describe(const json_t *options, const char *name) {
    ptc_error text;
    const char *value = json_string_value(json_object_get(options, name));
    ptc_error_format(&text, "%s --%.40s%s%.200s", value ? "with" : "without", name,
                     value && *value ? " " : "", value ? value : "");
    return text;
}

static ptc_status compare(const ptc_folder *folder, json_t *options, ptc_error *error) {
    json_t *document;
    PTC_TRY(ptc_json_load(path_within(folder, "", OPTIONS_FILE, "").text, "sweep's options",
                          &document, error));
    json_t *recorded = json_object_get(document, "options");
    const char *one_clock = ptc_json_string_at(options, "clock"),
               *other_clock = ptc_json_string_at(recorded, "clock");
    /* A sweep that names no clock is on the wall clock. */
    if (!*one_clock && strcmp(other_clock, "wall") == 0) {
        json_object_del(recorded, "clock");
    } else if (!*other_clock && strcmp(one_clock, "wall") == 0) {
        json_object_set(recorded, "clock", json_object_get(options, "clock"));
    }
    const char *name = first_difference(options, recorded);
    name = name ? name : first_difference(recorded, options);
    ptc_status status = PTC_OK;
    if (name) {
        status = PTC_FAIL(error, PTC_ERR_INPUT,
                          "the results in '%.200s' were made %s, and this sweep is %s; give the "
                          "same options, or another --folder",
                          folder->path, describe(recorded, name).message,
                          describe(options, name).message);
    }
    json_decref(document);
    return status;
}

ptc_status ptc_folder_check(const ptc_folder *folder, json_t *options, ptc_error *error) {
    if (!holds_results(folder)) { /* so a sweep that got nowhere may be corrected */
        return PTC_OK;
    }
    if (!exists(path_within(folder, "", OPTIONS_FILE, ""))) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.500s' has files named like results, and no %s to say how they were "
                        "made; give another --folder",
                        folder->path, OPTIONS_FILE);
    }
    return compare(folder, options, error);
}

/* The descriptor is left open and inherited, so the lock outlasts a launcher that outlives us. On a
 * file system without locks the sweep goes ahead. */
static ptc_status lock(const ptc_folder *folder, ptc_error *error) {
    int descriptor = open(folder->path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "cannot open '%.500s': %s; give another --folder",
                        folder->path, strerror(errno));
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "another sweep is working in '%.500s'; wait, or give another --folder",
                        folder->path);
    }
    return PTC_OK;
}

/* Partial files from other options must not be accepted under the new ones. */
static void forget_partial_files(const ptc_folder *folder) {
    DIR *listing = opendir(folder->path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (fnmatch("*_*_*.partial", entry->d_name, 0) == 0) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
}

static ptc_status record(const ptc_folder *folder, json_t *options, ptc_error *error) {
    const ptc_folder_path path = path_within(folder, "", OPTIONS_FILE, "");
    if (compare(folder, options, error) == PTC_OK) {
        return ptc_file_check_writable(path.text, error);
    }
    if (exists(path)) {
        forget_partial_files(folder);
    }
    json_t *document = ptc_document_create();
    ptc_status status = ptc_document_add(document, error, "{s:O}", "options", options);
    if (status == PTC_OK) {
        status = ptc_output_write(&(ptc_output){PTC_FORMAT_JSON, true, path.text},
                                  &(ptc_view){.document = document}, error);
    }
    json_decref(document);
    return status;
}

static ptc_status make_place(const ptc_folder *folder, ptc_folder_file_kind file,
                             ptc_error *error) {
    return ptc_output_make_folder(path_within(folder, places[file].subfolder, "", "").text, error);
}

ptc_status ptc_folder_claim(const ptc_folder *folder, json_t *options, ptc_error *error) {
    PTC_TRY(make_place(folder, PTC_FILE_RESULT, error));
    PTC_TRY(lock(folder, error));
    PTC_TRY(ptc_folder_check(folder, options, error));
    PTC_TRY(record(folder, options, error));
    PTC_TRY(folder->samples ? make_place(folder, PTC_FILE_SAMPLES, error) : PTC_OK);
    return folder->traces ? make_place(folder, PTC_FILE_TRACE, error) : PTC_OK;
}

static bool is_finished(ptc_folder_path path) {
    json_t *document = NULL;
    ptc_error ignored;
    if (ptc_json_load(path.text, "result", &document, &ignored) != PTC_OK) {
        return false;
    }
    const json_t *rows = json_object_get(document, "results");
    bool finished = json_is_true(json_object_get(document, "complete"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        finished &= json_is_true(json_object_get(json_array_get(rows, i), "verified"));
    }
    json_decref(document);
    return finished;
}

ptc_status ptc_folder_has_result(const ptc_folder *folder, const char *name, bool *has,
                                 ptc_error *error) {
    const ptc_folder_path path = ptc_folder_file(folder, name, PTC_FILE_RESULT);
    *has = exists(path);
    if (*has && !is_finished(path)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.500s' is damaged or unfinished; remove it to have it run again",
                        path.text);
    }
    return PTC_OK;
}

void ptc_folder_copy_clock(const ptc_folder *folder, const char *name, json_t *into) {
    json_t *result = NULL;
    const ptc_folder_path path = ptc_folder_file(folder, name, PTC_FILE_RESULT);
    if (ptc_json_load(path.text, "result", &result, &(ptc_error){""}) == PTC_OK) {
        json_object_set(into, "clock", json_object_get(result, "clock"));
        json_decref(result);
    }
}

bool ptc_folder_accept(const ptc_folder *folder, const char *name) {
    const ptc_folder_path partial = ptc_folder_file(folder, name, PTC_FILE_PARTIAL);
    return is_finished(partial) &&
           (!folder->samples || exists(ptc_folder_file(folder, name, PTC_FILE_SAMPLES))) &&
           (!folder->traces || exists(ptc_folder_file(folder, name, PTC_FILE_TRACE))) &&
           rename(partial.text, ptc_folder_file(folder, name, PTC_FILE_RESULT).text) == 0;
}

void ptc_folder_prepare(const ptc_folder *folder, const char *name) {
    unlink(ptc_folder_file(folder, name, PTC_FILE_SAMPLES).text);
    unlink(ptc_folder_file(folder, name, PTC_FILE_TRACE).text);
}
