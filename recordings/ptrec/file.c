#include "file.h"

#include "bytes.h"
#include "failure.h"
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 32768 };

static ptc_status refuse_unreadable(const char *name, ptc_error *error) {
    return PTC_FAIL(error, PTC_ERR_INPUT, "cannot read the recording '%s': %s; check the path",
                    name, strerror(errno));
}

static ptc_status refuse_damaged(const ptc_recording *recording, const char *cause,
                                 ptc_error *error) {
    return PTC_FAIL(error, PTC_ERR_INPUT,
                    "the recording '%s' is damaged: %s; copy or record it again", recording->name,
                    cause);
}

static ptc_status read_at(const ptc_recording *recording, void *data, int64_t size, int64_t offset,
                          ptc_error *error) {
    errno = EIO; /* a short read sets none */
    return pread(recording->descriptor, data, (size_t)size, offset) == size
               ? PTC_OK
               : refuse_unreadable(recording->name, error);
}

static uint64_t word_at(const uint8_t *words, size_t index) {
    uint64_t word = 0;
    for (size_t i = 0; i < PTC_PTREC_WORD_BYTES; i++) {
        word |= (uint64_t)words[index * PTC_PTREC_WORD_BYTES + i] << 8 * i;
    }
    return word;
}

static ptc_status read_preamble(ptc_recording *recording, int64_t *head_bytes, ptc_error *error) {
    const char *name = recording->name;
    struct stat status;
    if (fstat(recording->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the recording '%s' must be a file, not a folder or a pipe", name);
    }
    const int64_t size = recording->size = status.st_size;
    uint8_t words[PTC_PTREC_PREAMBLE_BYTES] = {0};
    const size_t present = size < PTC_PTREC_PREAMBLE_BYTES ? (size_t)size : sizeof words;
    PTC_TRY(read_at(recording, words, (int64_t)present, 0, error));
    if (memcmp(words, PTC_PTREC_MAGIC,
               present < PTC_PTREC_WORD_BYTES ? present : PTC_PTREC_WORD_BYTES) != 0) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "'%s' is not a recording by ptcube; another tool's must end in .otf2, "
                        ".goal or .ti",
                        name);
    }
    if (size < PTC_PTREC_PREAMBLE_BYTES + PTC_PTREC_WORD_BYTES) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the recording '%s' is cut short after %" PRId64
                        " bytes; copy or record it again",
                        name, size);
    }
    if (word_at(words, 1) > PTC_PTREC_VERSION) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the recording '%s' has format version %" PRIu64
                        ", and this ptcube reads up to %d; upgrade ptcube",
                        name, word_at(words, 1), PTC_PTREC_VERSION);
    }
    if (word_at(words, 2) > (uint64_t)size) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "the recording '%s' is cut short after %" PRId64 " of its %" PRIu64
                        " bytes; copy or record it again",
                        name, size, word_at(words, 2));
    }
    if (word_at(words, 2) < (uint64_t)size ||
        word_at(words, 3) > (uint64_t)size - PTC_PTREC_PREAMBLE_BYTES - PTC_PTREC_WORD_BYTES) {
        return refuse_damaged(recording, "its length is not the one that it states", error);
    }
    *head_bytes = (int64_t)word_at(words, 3);
    return PTC_OK;
}

static ptc_status check_sum(const ptc_recording *recording, ptc_error *error) {
    uint8_t piece[PIECE_BYTES];
    uint64_t sum = PTC_EMPTY_CHECKSUM;
    const int64_t end = recording->size - PTC_PTREC_WORD_BYTES;
    for (int64_t offset = 0; offset < end; offset += PIECE_BYTES) {
        const int64_t size = end - offset < PIECE_BYTES ? end - offset : PIECE_BYTES;
        PTC_TRY(read_at(recording, piece, size, offset, error));
        sum = ptc_checksum(sum, piece, (size_t)size);
    }
    PTC_TRY(read_at(recording, piece, PTC_PTREC_WORD_BYTES, end, error));
    return word_at(piece, 0) == sum ? PTC_OK
                                    : refuse_damaged(recording, "its checksum is wrong", error);
}

/* Each item takes a byte or more, so a false count cannot claim much memory. */
static int32_t take_count(ptc_byte_span *head) {
    const int64_t left = head->end - head->at;
    return (int32_t)ptc_take_at_most(head, left < INT32_MAX - 1 ? left : INT32_MAX - 1);
}

/* These three return false if memory ran out. */

static bool take_facts(ptc_byte_span *head, ptc_recording_facts *facts) {
    facts->program = ptc_take_text(head);
    facts->takes = (int32_t)ptc_take_at_most(head, INT32_MAX);
    const int64_t flags = ptc_take_at_most(head, PTC_PTREC_MESSAGES_DIFFER | PTC_PTREC_MARKED |
                                                     PTC_PTREC_POLLS_DEPEND_ON_TIME);
    facts->messages_differ = flags & PTC_PTREC_MESSAGES_DIFFER;
    facts->polls_depend_on_time = flags & PTC_PTREC_POLLS_DEPEND_ON_TIME;
    facts->marked = flags & PTC_PTREC_MARKED;
    facts->note_count = take_count(head);
    const char **notes = ptc_allocate(facts->note_count, sizeof *notes);
    for (int32_t note = 0; notes && note < facts->note_count; note++) {
        notes[note] = ptc_take_text(head);
    }
    facts->notes = notes;
    return notes;
}

static char *describe(const ptc_site *site) {
    const char *call = site->call[0] ? site->call : "a call";
    const char *slash = strrchr(site->file, '/');
    const char *place = site->function[0] ? site->function : slash ? slash + 1 : site->file;
    char *text;
    const int printed =
        site->file[0] && site->line > 0
            ? asprintf(&text, "%s at %s:%d", call, slash ? slash + 1 : site->file, site->line)
            : asprintf(&text, "%s%s%s", call, place[0] ? " in " : "", place);
    return printed < 0 ? NULL : text;
}

static bool take_sites(ptc_byte_span *head, ptc_recording *recording) {
    const int32_t count = take_count(head);
    recording->sites = ptc_allocate(count + 1, sizeof *recording->sites);
    recording->descriptions = ptc_allocate(count + 1, sizeof *recording->descriptions);
    if (!recording->sites || !recording->descriptions) {
        return false;
    }
    recording->site_count = count;
    recording->sites[0] = (ptc_site){"", "", "", 0};
    for (int32_t number = 1; number <= count && !head->failed; number++) {
        ptc_site *site = &recording->sites[number];
        site->call = ptc_take_text(head);
        site->file = ptc_take_text(head);
        site->function = ptc_take_text(head);
        site->line = (int32_t)ptc_take_at_most(head, INT32_MAX);
        recording->descriptions[number] = describe(site);
        if (!recording->descriptions[number]) {
            return false;
        }
    }
    return true;
}

static bool take_ranks(ptc_byte_span *head, int64_t offset, ptc_recording *recording) {
    const int32_t count = take_count(head);
    recording->ranks = ptc_allocate(count, sizeof *recording->ranks);
    if (!recording->ranks) {
        return false;
    }
    recording->rank_count = count;
    const int64_t end = recording->size - PTC_PTREC_WORD_BYTES;
    for (int32_t number = 0; number < count && !head->failed; number++) {
        ptc_recorded_rank *rank = &recording->ranks[number];
        rank->start = offset;
        rank->end = offset += ptc_take_at_most(head, end - offset);
        const int32_t mapped = take_count(head);
        rank->site_count = mapped > 0 ? mapped : recording->site_count;
        if (mapped > 0) {
            rank->sites = ptc_allocate(mapped, sizeof *rank->sites);
            if (!rank->sites) {
                return false;
            }
        }
        for (int32_t site = 0; site < mapped; site++) {
            rank->sites[site] = (int32_t)ptc_take_at_most(head, recording->site_count);
        }
    }
    head->failed |= count < 1 || count > PTC_MAX_RECORDED_RANKS || offset != end;
    return true;
}

static ptc_status read_head(ptc_recording *recording, ptc_error *error) {
    int64_t size = 0;
    PTC_TRY(read_preamble(recording, &size, error));
    PTC_TRY(check_sum(recording, error));
    recording->head = ptc_allocate(size, 1);
    if (!recording->head) {
        return PTC_FAIL_MEMORY(error);
    }
    PTC_TRY(read_at(recording, recording->head, size, PTC_PTREC_PREAMBLE_BYTES, error));
    ptc_byte_span head = {recording->head, recording->head + size, false};
    if (!take_facts(&head, &recording->facts) || !take_sites(&head, recording) ||
        !take_ranks(&head, PTC_PTREC_PREAMBLE_BYTES + size, recording)) {
        return PTC_FAIL_MEMORY(error);
    }
    return head.failed || head.at != head.end
               ? refuse_damaged(recording, "its table of sites and ranks makes no sense", error)
               : PTC_OK;
}

ptc_status ptc_ptrec_read(int descriptor, const char *name, ptc_recording **recording,
                          ptc_error *error) {
    *recording = calloc(1, sizeof **recording);
    if (!*recording) {
        close(descriptor);
        return PTC_FAIL_MEMORY(error);
    }
    **recording = (ptc_recording){.descriptor = descriptor, .name = strdup(name)};
    const ptc_status status =
        (*recording)->name ? read_head(*recording, error) : PTC_FAIL_MEMORY(error);
    if (status != PTC_OK) {
        ptc_recording_close(*recording);
        *recording = NULL;
    }
    return status;
}

ptc_status ptc_ptrec_open(const char *path, ptc_recording **recording, ptc_error *error) {
    /* Opening a pipe would otherwise wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return descriptor < 0 ? refuse_unreadable(path, error)
                          : ptc_ptrec_read(descriptor, path, recording, error);
}

ptc_status ptc_ptrec_save(const ptc_recording *recording, const char *path, ptc_error *error) {
    ptc_file_writer file;
    PTC_TRY(ptc_file_create(path, &file, error));
    uint8_t piece[PIECE_BYTES];
    for (int64_t offset = 0; offset < recording->size; offset += PIECE_BYTES) {
        const int64_t left = recording->size - offset;
        const int64_t size = left < PIECE_BYTES ? left : PIECE_BYTES;
        const ptc_status status = read_at(recording, piece, size, offset, error);
        if (status != PTC_OK) {
            ptc_file_discard(&file);
            return status;
        }
        fwrite(piece, 1, (size_t)size, file.stream);
    }
    return ptc_file_commit(&file, error);
}

void ptc_recording_close(ptc_recording *recording) {
    if (!recording) {
        return;
    }
    for (int32_t rank = 0; rank < recording->rank_count; rank++) {
        free(recording->ranks[rank].sites);
    }
    for (int32_t site = 1; site <= recording->site_count; site++) {
        free(recording->descriptions[site]);
    }
    close(recording->descriptor);
    free((void *)recording->facts.notes);
    free((void *)recording->descriptions);
    free(recording->sites);
    free(recording->ranks);
    free(recording->head);
    free(recording->name);
    free(recording);
}

int32_t ptc_recording_ranks(const ptc_recording *recording) {
    return recording->rank_count;
}

const ptc_recording_facts *ptc_recording_about(const ptc_recording *recording) {
    return &recording->facts;
}

int32_t ptc_recording_site_count(const ptc_recording *recording) {
    return recording->site_count;
}

const ptc_site *ptc_recording_site(const ptc_recording *recording, int32_t site) {
    return &recording->sites[site];
}

const char *ptc_recording_describe_site(const ptc_recording *recording, int32_t site) {
    return recording->descriptions[site];
}
