/* The same test runs twice: among the spans of each class, and among the classes of all ranks that
 * share a place in the program. Memory grows with the classes, and not with the spans. */
#include "steady.h"

#include "allocate.h"
#include "failure.h"
#include "levels.h"
#include "ptrec/codec.h"
#include "ptrec/writer.h"
#include "random.h"
#include "spans.h"

#include <math.h>
#include <stdio.h>

enum {
    SAMPLE_SPANS = 1024,
    /* Added to every time, so that ratios mean something at the limit of the clock. */
    PEDESTAL_PS = 100000
};

/* A program has few places, and its ranks often differ there. It has many classes, and one that is
 * wrongly found uneven holds up all the rest. */
#define PROOF_AMONG_CLASSES 3.0
#define PROOF_AMONG_SPANS 7.0

/* One class of the rank at hand. A long one is thinned at random, and keeps its order. */
typedef struct sample {
    ptc_timings timings;
    int64_t capacity;
    int32_t halvings;
    uint64_t place;
    ptc_levels levels;
    double factor;
} sample;

typedef struct class_summary {
    uint64_t place;
    int64_t number; /* counts the classes of all ranks, in their order */
} class_summary;

typedef struct steadying {
    ptc_recording *const *takes;
    int32_t take_count, ranks;
    ptc_span_reader *reader;
    sample *samples;
    int32_t sample_count;
    class_summary *classes;
    ptc_ps *floors_ps; /* by class number, and then by take */
    double *factors;   /* by class number */
    int64_t class_count, class_capacity, floor_capacity;
    bool classes_apart, messages_differ;
    double measured_ps, steadied_ps;
    ptc_recording_writer *writer;
} steadying;

static void halve(sample *own, ptc_random *random) {
    ptc_timings *all = &own->timings;
    const size_t takes = (size_t)all->takes;
    size_t kept = 0;
    for (size_t row = 0; row < (size_t)all->count; row++) {
        if (ptc_random_next(random) & 1) {
            memmove(all->times_ps + kept++ * takes, all->times_ps + row * takes,
                    takes * sizeof *all->times_ps);
        }
    }
    all->count = (int32_t)kept;
    own->halvings++;
}

static bool add_to_sample(sample *own, const ptc_compute_span *span, ptc_random *random) {
    ptc_timings *all = &own->timings;
    own->place = span->place;
    if (all->count == SAMPLE_SPANS) {
        halve(own, random);
    }
    if (ptc_random_next(random) & ((UINT64_C(1) << own->halvings) - 1)) {
        return true;
    }
    const int64_t start = (int64_t)all->count * all->takes;
    if (!PTC_GROW(all->times_ps, own->capacity, start + all->takes)) {
        return false;
    }
    for (int32_t take = 0; take < all->takes; take++) {
        all->times_ps[start + take] = span->times_ps[take] + PEDESTAL_PS;
    }
    all->count++;
    return true;
}

static void forget_samples(steadying *work) {
    for (; work->sample_count > 0; work->sample_count--) {
        free(work->samples[work->sample_count - 1].timings.times_ps);
        free(work->samples[work->sample_count - 1].levels.items);
    }
}

/* It gives the same samples each time. */
static ptc_status sample_rank(steadying *work, int32_t rank, ptc_error *error) {
    bool same_messages;
    forget_samples(work);
    PTC_TRY(ptc_span_reader_survey(work->reader, rank, &same_messages, error));
    work->messages_differ |= !same_messages;
    ptc_random random = {(uint64_t)rank};
    ptc_op op;
    ptc_compute_span span;
    ptc_next next;
    while ((next = ptc_span_reader_next(work->reader, &op, &span, error)) == PTC_NEXT_OP) {
        while (work->sample_count <= span.class_number) {
            work->samples[work->sample_count++] = (sample){.timings.takes = work->take_count};
        }
        if (span.class_number != PTC_NONE &&
            !add_to_sample(&work->samples[span.class_number], &span, &random)) {
            return PTC_FAIL_MEMORY(error);
        }
    }
    return next == PTC_NEXT_END ? PTC_OK : PTC_ERR_INPUT;
}

static ptc_status summarize_rank(steadying *work, int32_t rank, ptc_error *error) {
    PTC_TRY(sample_rank(work, rank, error));
    for (const sample *own = work->samples; own < work->samples + work->sample_count; own++) {
        const int64_t number = work->class_count, start = number * work->take_count;
        if (own->timings.count == 0) {
            continue;
        }
        if (!PTC_GROW(work->classes, work->class_capacity, number) ||
            !PTC_GROW(work->floors_ps, work->floor_capacity, start + work->take_count)) {
            return PTC_FAIL_MEMORY(error);
        }
        PTC_TRY(ptc_timings_floors(own->timings, work->floors_ps + start, error));
        work->classes[work->class_count++] = (class_summary){own->place, number};
    }
    return PTC_OK;
}

static int by_place(const void *first, const void *second) {
    const class_summary *one = first, *other = second;
    return one->place != other->place
               ? (one->place > other->place) - (one->place < other->place)
               : (one->number > other->number) - (one->number < other->number);
}

static const ptc_ps *floors_of(const steadying *work, const class_summary *summary) {
    return work->floors_ps + summary->number * work->take_count;
}

static ptc_status level_place(steadying *work, const class_summary *classes, int32_t count,
                              ptc_error *error) {
    const size_t row_bytes = (size_t)work->take_count * sizeof(ptc_ps);
    const ptc_timings floors = {ptc_allocate(count, row_bytes), count, work->take_count};
    if (!floors.times_ps) {
        return PTC_FAIL_MEMORY(error);
    }
    for (int32_t i = 0; i < count; i++) {
        memcpy((char *)floors.times_ps + (size_t)i * row_bytes, floors_of(work, &classes[i]),
               row_bytes);
    }
    ptc_levels levels = {0};
    const ptc_status status = ptc_levels_find(floors, PROOF_AMONG_CLASSES, &levels, error);
    for (int32_t i = 0; i < count; i++) {
        const ptc_ps least_ps = ptc_least_ps(floors_of(work, &classes[i]), work->take_count);
        work->factors[classes[i].number] =
            (double)ptc_levels_apply(&levels, least_ps) / (double)least_ps;
    }
    free(levels.items);
    free(floors.times_ps);
    return status;
}

/* Gives each class the factor that brings its floor to that of its equals. */
static ptc_status level_classes(steadying *work, ptc_error *error) {
    for (int32_t rank = 0; rank < work->ranks && !work->messages_differ; rank++) {
        PTC_TRY(summarize_rank(work, rank, error));
    }
    if (work->messages_differ || work->class_count == 0) {
        return PTC_OK;
    }
    if (!(work->factors = ptc_allocate(work->class_count, sizeof *work->factors))) {
        return PTC_FAIL_MEMORY(error);
    }
    qsort(work->classes, (size_t)work->class_count, sizeof *work->classes, by_place);
    for (int64_t first = 0, end = 0; first < work->class_count; first = end) {
        while (end < work->class_count && end - first < INT32_MAX - 1 &&
               work->classes[end].place == work->classes[first].place) {
            end++;
        }
        PTC_TRY(level_place(work, work->classes + first, (int32_t)(end - first), error));
    }
    return PTC_OK;
}

/* `number` is that of the rank's first class, and becomes that of the next rank's. */
static ptc_status level_spans(steadying *work, int32_t rank, int64_t *number, ptc_error *error) {
    PTC_TRY(sample_rank(work, rank, error));
    for (sample *own = work->samples; own < work->samples + work->sample_count; own++) {
        PTC_TRY(ptc_levels_find(own->timings, PROOF_AMONG_SPANS, &own->levels, error));
        own->factor =
            own->timings.count > 0 && !work->classes_apart ? work->factors[(*number)++] : 1;
    }
    return PTC_OK;
}

static ptc_ps steady_time(steadying *work, const ptc_compute_span *span) {
    const sample *own = &work->samples[span->class_number];
    const ptc_ps least_ps = ptc_least_ps(span->times_ps, work->take_count) + PEDESTAL_PS;
    const double time_ps = (double)ptc_levels_apply(&own->levels, least_ps) * own->factor;
    for (int32_t take = 0; take < work->take_count; take++) {
        work->measured_ps += (double)span->times_ps[take] / work->take_count;
    }
    const double steadied_ps = fmin(fmax(0, round(time_ps) - PEDESTAL_PS), (double)PTC_MAX_PS);
    work->steadied_ps += steadied_ps;
    return (ptc_ps)steadied_ps;
}

static ptc_status write_rank(steadying *work, int32_t rank, int64_t *number, ptc_error *error) {
    PTC_TRY(work->factors ? level_spans(work, rank, number, error)
                          : ptc_span_reader_survey(work->reader, rank, &(bool){false}, error));
    ptc_op op;
    ptc_compute_span span;
    ptc_next next;
    while ((next = ptc_span_reader_next(work->reader, &op, &span, error)) == PTC_NEXT_OP) {
        if (work->factors && span.class_number != PTC_NONE) {
            *ptc_op_time(&op) = steady_time(work, &span);
        }
        PTC_TRY(ptc_recording_writer_add_op(work->writer, rank, &op, error));
    }
    return next == PTC_NEXT_END ? PTC_OK : PTC_ERR_INPUT;
}

static ptc_status finish(steadying *work, const char *path, ptc_recording **steadied,
                         ptc_error *error) {
    ptc_recording_facts facts = *ptc_recording_about(work->takes[0]);
    const char **notes = ptc_allocate((int64_t)facts.note_count + 1, sizeof *notes);
    if (!notes) {
        return PTC_FAIL_MEMORY(error);
    }
    for (int32_t i = 0; i < facts.note_count; i++) {
        notes[i] = facts.notes[i];
    }
    char note[128];
    if (work->measured_ps > 0) {
        snprintf(note, sizeof note,
                 "Of the CPU time measured, %.0f%% did not repeat in %d takes, and is left out as "
                 "noise.",
                 fmax(0, 100 * (1 - work->steadied_ps / work->measured_ps)), work->take_count);
        notes[facts.note_count++] = note;
    }
    facts.notes = notes;
    facts.messages_differ = work->messages_differ;
    for (int32_t i = 1; i < work->take_count; i++) {
        const int64_t takes = (int64_t)facts.takes + ptc_recording_about(work->takes[i])->takes;
        facts.takes = takes < INT32_MAX ? (int32_t)takes : INT32_MAX;
        facts.polls_depend_on_time |= ptc_recording_about(work->takes[i])->polls_depend_on_time;
    }
    ptc_status status = PTC_OK;
    if (path) {
        status = ptc_recording_writer_save(work->writer, &facts, path, error);
    }
    if (status == PTC_OK && steadied) {
        status = ptc_recording_writer_open(work->writer, &facts, path ? path : "steadied takes",
                                           steadied, error);
    }
    free((void *)notes);
    return status;
}

static ptc_status steady(steadying *work, const char *path, ptc_recording **steadied,
                         ptc_error *error) {
    for (int32_t i = 0; i < work->take_count; i++) {
        if (ptc_recording_ranks(work->takes[i]) != work->ranks) {
            return PTC_FAIL(error, PTC_ERR_INPUT,
                            "these are no takes of one program: the first has %d ranks, and number "
                            "%d has %d",
                            work->ranks, i + 1, ptc_recording_ranks(work->takes[i]));
        }
        work->messages_differ |= ptc_recording_about(work->takes[i])->messages_differ;
    }
    if (!(work->samples = ptc_allocate(PTC_MAX_SPAN_CLASSES, sizeof *work->samples))) {
        return PTC_FAIL_MEMORY(error);
    }
    PTC_TRY(ptc_span_reader_create(work->takes, work->take_count, &work->reader, error));
    PTC_TRY(work->take_count > 1 ? level_classes(work, error) : PTC_OK);
    PTC_TRY(ptc_recording_writer_create(work->ranks, &work->writer, error));
    PTC_TRY(ptc_recording_writer_copy_sites(work->writer, work->takes[0], error));
    int64_t number = 0;
    for (int32_t rank = 0; rank < work->ranks; rank++) {
        PTC_TRY(write_rank(work, rank, &number, error));
    }
    return finish(work, path, steadied, error);
}

static ptc_status conduct(steadying work, const char *path, ptc_recording **steadied,
                          ptc_error *error) {
    if (work.take_count < 1 || work.take_count > PTC_MAX_TAKES) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "there are %d takes; give 1 to %d", work.take_count,
                        PTC_MAX_TAKES);
    }
    work.ranks = ptc_recording_ranks(work.takes[0]);
    const ptc_status status = steady(&work, path, steadied, error);
    forget_samples(&work);
    ptc_recording_writer_destroy(work.writer);
    ptc_span_reader_destroy(work.reader);
    free(work.samples);
    free(work.classes);
    free(work.floors_ps);
    free(work.factors);
    return status;
}

ptc_status ptc_takes_steady(ptc_recording *const *takes, int32_t count, const char *path,
                            ptc_recording **steadied, ptc_error *error) {
    return conduct((steadying){.takes = takes, .take_count = count}, path, steadied, error);
}

ptc_status ptc_takes_steady_apart(ptc_recording *const *takes, int32_t count,
                                  ptc_recording **steadied, ptc_error *error) {
    return conduct((steadying){.takes = takes, .take_count = count, .classes_apart = true}, NULL,
                   steadied, error);
}
