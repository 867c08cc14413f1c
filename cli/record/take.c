#include "take.h"

#include "allocate.h"
#include "failure.h"
#include "files.h"
#include "messages.h"
#include "ptrec/spool.h"
#include "ptrec/writer.h"
#include "settings/take.h"
#include "symbols.h"

#include <unistd.h>

ptc_status ptc_take_check_path(const char *path, bool is_here, ptc_error *error) {
    if (!ptc_path_ends_in(path, ".ptrec")) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.800s' does not end in .ptrec; ptcube convert makes the other formats",
                        path);
    }
    return is_here ? ptc_file_check_writable(path, error) : PTC_OK;
}

ptc_status ptc_take_begin(FILE **frames, ptc_error *error) {
    int file;
    char path[64];
    PTC_TRY(ptc_open_nameless_file(&file, error));
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    unsetenv("PTCUBE_STATS"); /* or the file would be set aside as stale */
    *frames = fdopen(file, "r");
    return *frames && setenv(PTC_TAKE_VARIABLE, path, 1) == 0 ? PTC_OK : PTC_FAIL_MEMORY(error);
}

typedef struct rank_sites {
    int32_t *common; /* the recording's number for each of the rank's own */
    int64_t count, capacity;
} rank_sites;

typedef struct assembly {
    const ptc_take_facts *given;
    ptc_recording_writer *writer;
    int32_t ranks, ended;
    rank_sites *sites;
    json_t *site_numbers, *notes; /* by their text */
    ptc_symbols symbols;
    ptc_take_end total;
    char text[PTC_MAX_FRAME_BYTES + 1];
} assembly;

static ptc_status add_note(assembly *parts, const char *sentence, ptc_error *error) {
    return !sentence || json_object_set_new_nocheck(parts->notes, sentence, json_true()) == 0
               ? PTC_OK
               : PTC_FAIL_MEMORY(error);
}

static ptc_status resolve_site(assembly *parts, int32_t *number, ptc_error *error) {
    char call[64], *module = parts->text + strcspn(parts->text, " ");
    snprintf(call, sizeof call, "%.*s", (int)(module - parts->text), parts->text);
    const uint64_t address = strtoull(module, &module, 16);
    module += *module == ' ';
    ptc_site site = {.call = call};
    ptc_symbols_find(&parts->symbols,
                     *module || !parts->given->module ? module : parts->given->module, address,
                     &site);
    PTC_TRY(ptc_recording_writer_add_site(parts->writer, &site, number, error));
    return json_object_set_new_nocheck(parts->site_numbers, parts->text, json_integer(*number)) == 0
               ? PTC_OK
               : PTC_FAIL_MEMORY(error);
}

static ptc_status add_site(assembly *parts, rank_sites *own, ptc_error *error) {
    if (!PTC_GROW(own->common, own->capacity, own->count)) {
        return PTC_FAIL_MEMORY(error);
    }
    int32_t *number = &own->common[own->count++];
    *number = (int32_t)json_integer_value(json_object_get(parts->site_numbers, parts->text));
    return *number ? PTC_OK : resolve_site(parts, number, error);
}

static ptc_status end_rank(assembly *parts, int32_t rank, ptc_error *error) {
    ptc_take_end end;
    memcpy(&end, parts->text, sizeof end);
    parts->total.calls += end.calls;
    parts->total.marked |= end.marked;
    parts->total.polls_depend_on_time |= end.polls_depend_on_time;
    parts->ended++;
    return ptc_recording_writer_map_sites(parts->writer, rank, parts->sites[rank].common,
                                          (int32_t)parts->sites[rank].count, error);
}

static ptc_status add_frame(assembly *parts, const ptc_frame *frame, FILE *frames,
                            ptc_error *error) {
    if (!parts->writer) {
        PTC_TRY(ptc_recording_writer_create(frame->ranks, &parts->writer, error));
        parts->ranks = frame->ranks;
        parts->sites = ptc_allocate(frame->ranks, sizeof *parts->sites);
    }
    if (!parts->sites) {
        return PTC_FAIL_MEMORY(error);
    }
    const size_t bytes = (size_t)frame->bytes;
    if (parts->ended == parts->ranks) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%.300s' ran more than one MPI program; record one at a time",
                        parts->given->program);
    }
    if (frame->rank < 0 || frame->rank >= parts->ranks || bytes > PTC_MAX_FRAME_BYTES ||
        fread(parts->text, 1, bytes, frames) != bytes) {
        return PTC_FAIL(error, PTC_ERR_SYSTEM, "the ranks left a damaged temporary file");
    }
    parts->text[bytes] = '\0';
    switch (frame->kind) {
    case PTC_FRAME_OPS:
        return ptc_recording_writer_add_encoded(parts->writer, frame->rank, parts->text, bytes,
                                                error);
    case PTC_FRAME_SITE:
        return add_site(parts, &parts->sites[frame->rank], error);
    case PTC_FRAME_NOTE:
        return add_note(parts, parts->text, error);
    default:
        return end_rank(parts, frame->rank, error);
    }
}

static ptc_status save(assembly *parts, ptc_error *error) {
    const ptc_take_facts *given = parts->given;
    if (parts->ended < parts->ranks) {
        return PTC_FAIL(error, PTC_ERR_SYSTEM,
                        "only %d of %d ranks completed MPI_Finalize, so nothing was saved",
                        parts->ended, parts->ranks);
    }
    PTC_TRY(add_note(parts, ptc_symbols_lack, error));
    const char **notes = ptc_allocate((int64_t)json_object_size(parts->notes), sizeof *notes);
    if (!notes) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_recording_facts facts = {.program = given->program,
                                 .takes = 1,
                                 .marked = parts->total.marked,
                                 .polls_depend_on_time = parts->total.polls_depend_on_time,
                                 .notes = notes};
    for (void *at = json_object_iter(parts->notes); at;
         at = json_object_iter_next(parts->notes, at)) {
        notes[facts.note_count++] = json_object_iter_key(at);
    }
    const ptc_status status = ptc_recording_writer_save(parts->writer, &facts, given->path, error);
    for (int32_t i = 0; status == PTC_OK && !given->quiet && i < facts.note_count; i++) {
        ptc_warn("ptcube", "%s", notes[i]);
    }
    if (status == PTC_OK && !given->quiet) {
        ptc_warn("ptcube", "recorded %d %s in '%s'; calls: %lld", parts->ranks,
                 parts->ranks == 1 ? "rank" : "ranks", given->path, (long long)parts->total.calls);
    }
    free((void *)notes);
    return status;
}

ptc_status ptc_take_save(FILE *frames, const ptc_take_facts *facts, ptc_error *error) {
    assembly parts = {facts, .site_numbers = json_object(), .notes = json_object()};
    ptc_status status = PTC_OK;
    for (ptc_frame frame; status == PTC_OK && fread(&frame, sizeof frame, 1, frames) == 1;) {
        status = add_frame(&parts, &frame, frames, error);
    }
    if (status == PTC_OK && parts.writer) {
        status = save(&parts, error);
    }
    for (int32_t rank = 0; parts.sites && rank < parts.ranks; rank++) {
        free(parts.sites[rank].common);
    }
    free(parts.sites);
    json_decref(parts.site_numbers);
    json_decref(parts.notes);
    ptc_symbols_release(&parts.symbols);
    ptc_recording_writer_destroy(parts.writer);
    return status;
}
