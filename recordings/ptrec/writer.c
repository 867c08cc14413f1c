#include "writer.h"

#include "codec.h"
#include "dictionary.h"
#include "failure.h"
#include "file.h"
#include "files.h"
#include "spool.h"

#include <errno.h>
#include <unistd.h>

typedef struct written_rank {
    ptc_op_encoder encoder;
    ptc_bytes site_map; /* as in the head; empty if there is none */
} written_rank;

struct ptc_recording_writer {
    ptc_spool *spool;
    ptc_dictionary sites; /* each key is a site as the head has it */
    ptc_bytes site_key;
    int32_t rank_count;
    written_rank ranks[];
};

ptc_status ptc_recording_writer_create(int32_t ranks, ptc_recording_writer **writer,
                                       ptc_error *error) {
    *writer = NULL;
    if (ranks < 1 || ranks > PTC_MAX_RECORDED_RANKS) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "a recording has 1 to %d ranks, not %d",
                        PTC_MAX_RECORDED_RANKS, ranks);
    }
    ptc_spool *spool;
    PTC_TRY(ptc_spool_create(ranks, &spool, error));
    ptc_recording_writer *made = calloc(1, sizeof *made + (size_t)ranks * sizeof(written_rank));
    if (!made) {
        ptc_spool_destroy(spool);
        return PTC_FAIL_MEMORY(error);
    }
    made->spool = spool;
    made->rank_count = ranks;
    for (int32_t rank = 0; rank < ranks; rank++) {
        made->ranks[rank].encoder = ptc_op_encoder_start(ranks);
    }
    *writer = made;
    return PTC_OK;
}

void ptc_recording_writer_destroy(ptc_recording_writer *writer) {
    if (!writer) {
        return;
    }
    for (int32_t rank = 0; rank < writer->rank_count; rank++) {
        ptc_op_encoder_free(&writer->ranks[rank].encoder);
        ptc_bytes_free(&writer->ranks[rank].site_map);
    }
    ptc_spool_destroy(writer->spool);
    ptc_dictionary_free(&writer->sites);
    ptc_bytes_free(&writer->site_key);
    free(writer);
}

ptc_status ptc_recording_writer_add_site(ptc_recording_writer *writer, const ptc_site *site,
                                         int32_t *number, ptc_error *error) {
    ptc_bytes *key = &writer->site_key;
    key->size = 0;
    ptc_put_text(key, site->call);
    ptc_put_text(key, site->file);
    ptc_put_text(key, site->function);
    ptc_put_number(key, site->line > 0 ? (uint64_t)site->line : 0);
    *number = key->failed ? 0 : 1 + ptc_dictionary_add(&writer->sites, key->data, key->size);
    return *number ? PTC_OK : PTC_FAIL_MEMORY(error);
}

ptc_status ptc_recording_writer_copy_sites(ptc_recording_writer *writer, const ptc_recording *from,
                                           ptc_error *error) {
    for (int32_t site = 1, number; site <= from->site_count; site++) {
        PTC_TRY(ptc_recording_writer_add_site(writer, &from->sites[site], &number, error));
    }
    return PTC_OK;
}

ptc_status ptc_recording_writer_add_op(ptc_recording_writer *writer, int32_t rank, const ptc_op *op,
                                       ptc_error *error) {
    ptc_op_encoder *encoder = &writer->ranks[rank].encoder;
    encoder->output.size = 0;
    PTC_TRY(ptc_op_encode(encoder, op, error));
    return ptc_spool_append(writer->spool, rank, encoder->output.data, encoder->output.size, error);
}

ptc_status ptc_recording_writer_add_encoded(ptc_recording_writer *writer, int32_t rank,
                                            const void *bytes, size_t size, ptc_error *error) {
    return ptc_spool_append(writer->spool, rank, bytes, size, error);
}

ptc_status ptc_recording_writer_map_sites(ptc_recording_writer *writer, int32_t rank,
                                          const int32_t *common, int32_t count, ptc_error *error) {
    ptc_bytes *map = &writer->ranks[rank].site_map;
    map->size = 0;
    ptc_put_number(map, (uint64_t)count);
    for (int32_t i = 0; i < count; i++) {
        ptc_put_number(map, (uint64_t)common[i]);
    }
    return map->failed ? PTC_FAIL_MEMORY(error) : PTC_OK;
}

static void make_head(const ptc_recording_writer *writer, const ptc_recording_facts *facts,
                      ptc_bytes *head) {
    bool marked = facts->marked;
    for (int32_t rank = 0; rank < writer->rank_count; rank++) {
        marked |= writer->ranks[rank].encoder.marked;
    }
    ptc_put_text(head, facts->program);
    ptc_put_number(head, facts->takes > 1 ? (uint64_t)facts->takes : 1);
    ptc_put_number(head, (facts->messages_differ ? PTC_PTREC_MESSAGES_DIFFER : 0) |
                             (marked ? PTC_PTREC_MARKED : 0) |
                             (facts->polls_depend_on_time ? PTC_PTREC_POLLS_DEPEND_ON_TIME : 0));
    ptc_put_number(head, (uint64_t)facts->note_count);
    for (int32_t note = 0; note < facts->note_count; note++) {
        ptc_put_text(head, facts->notes[note]);
    }
    ptc_put_number(head, (uint64_t)writer->sites.count);
    ptc_put_bytes(head, writer->sites.keys.data, writer->sites.keys.size);
    ptc_put_number(head, (uint64_t)writer->rank_count);
    for (int32_t rank = 0; rank < writer->rank_count; rank++) {
        const ptc_bytes *map = &writer->ranks[rank].site_map;
        ptc_put_number(head, (uint64_t)ptc_spool_size(writer->spool, rank));
        if (map->size > 0) {
            ptc_put_bytes(head, map->data, map->size);
        } else {
            ptc_put_number(head, 0);
        }
    }
}

typedef struct summed_stream {
    FILE *stream;
    uint64_t checksum;
} summed_stream;

static ptc_status write_summed(void *context, const uint8_t *data, size_t size, ptc_error *error) {
    (void)error; /* the stream remembers */
    summed_stream *out = context;
    out->checksum = ptc_checksum(out->checksum, data, size);
    fwrite(data, 1, size, out->stream);
    return PTC_OK;
}

static void write_word(summed_stream *out, uint64_t word) {
    uint8_t bytes[PTC_PTREC_WORD_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(word >> 8 * i);
    }
    write_summed(out, bytes, sizeof bytes, NULL);
}

static ptc_status write_file(const ptc_recording_writer *writer, const ptc_recording_facts *facts,
                             FILE *stream, ptc_error *error) {
    ptc_bytes head = {0};
    make_head(writer, facts, &head);
    ptc_status status = head.failed ? PTC_FAIL_MEMORY(error) : PTC_OK;
    uint64_t size = PTC_PTREC_PREAMBLE_BYTES + head.size + PTC_PTREC_WORD_BYTES;
    for (int32_t rank = 0; rank < writer->rank_count; rank++) {
        size += (uint64_t)ptc_spool_size(writer->spool, rank);
    }
    summed_stream out = {stream, PTC_EMPTY_CHECKSUM};
    if (status == PTC_OK) {
        write_summed(&out, (const uint8_t *)PTC_PTREC_MAGIC, PTC_PTREC_WORD_BYTES, NULL);
        write_word(&out, PTC_PTREC_VERSION);
        write_word(&out, size);
        write_word(&out, head.size);
        write_summed(&out, head.data, head.size, NULL);
    }
    for (int32_t rank = 0; rank < writer->rank_count && status == PTC_OK; rank++) {
        status = ptc_spool_read(writer->spool, rank, write_summed, &out, error);
    }
    write_word(&out, out.checksum);
    ptc_bytes_free(&head);
    return status;
}

ptc_status ptc_recording_writer_save(ptc_recording_writer *writer, const ptc_recording_facts *facts,
                                     const char *path, ptc_error *error) {
    ptc_file_writer file;
    PTC_TRY(ptc_file_create(path, &file, error));
    const ptc_status status = write_file(writer, facts, file.stream, error);
    if (status != PTC_OK) {
        ptc_file_discard(&file);
        return status;
    }
    return ptc_file_commit(&file, error);
}

ptc_status ptc_recording_writer_open(ptc_recording_writer *writer, const ptc_recording_facts *facts,
                                     const char *name, ptc_recording **recording,
                                     ptc_error *error) {
    int descriptor;
    PTC_TRY(ptc_open_nameless_file(&descriptor, error));
    FILE *stream = fdopen(dup(descriptor), "w");
    ptc_status status = stream ? write_file(writer, facts, stream, error) : PTC_OK;
    bool written = stream && !ferror(stream);
    written = stream && fclose(stream) == 0 && written;
    if (!written && status == PTC_OK) {
        status = PTC_FAIL(error, PTC_ERR_SYSTEM,
                          "cannot write a temporary file: %s; set TMPDIR to a folder with room",
                          strerror(errno));
    }
    if (status != PTC_OK) {
        close(descriptor);
        return status;
    }
    return ptc_ptrec_read(descriptor, name, recording, error);
}
