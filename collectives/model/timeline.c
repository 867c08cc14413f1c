/* Each lane runs until it must wait. The messages that can then move are a wave and contend for
 * links: a short one once it is sent, a long one once its receive has started too. Their times let
 * the lanes go on. Each lane keeps its own clock, so a vertex that is early starts its next round
 * before the others have ended theirs. */
#include "timeline.h"

#include "allocate.h"
#include "failure.h"
#include "wave.h"

#include <math.h>

/* Past this, the distances to each target of a message between non-neighbours take too long. */
enum { MAX_NODES_WITH_FAR_MESSAGES = 4096 };
enum { FETCH_AHEAD = 16 };

/* A send or a receive. */
typedef struct end {
    double time_us;    /* when it started, and once `done` when it completed */
    double arrival_us; /* of a send that has `arrived` */
    int64_t bytes;
    ptc_vertex source, target;
    int32_t next; /* among the unmatched ends of its target; then a send's receive */
    uint8_t tag;
    bool sends, done;
    bool paired, arrived; /* of a send */
} end;

typedef struct lane {
    int32_t next, stop; /* in `program` */
    double clock_us;
} lane;

typedef struct timeline {
    end *ends;
    int32_t *program; /* an end to start, or the complement of one to wait for */
    lane *lanes;
    int32_t *end_of_step; /* of the schedule being read */
    int64_t end_count, end_capacity, program_length, program_capacity;
    int64_t lane_count, lane_capacity, step_capacity;
    int32_t *unmatched; /* by target: the oldest end */
    bool has_far_messages;
    ptc_wave wave;
    double finish_us;
} timeline;

static bool make_room(timeline *line, const ptc_schedule *schedule) {
    int32_t steps = schedule->step_count;
    end *ends = ptc_grow(line->ends, &line->end_capacity, line->end_count + steps, sizeof *ends);
    line->ends = ends ? ends : line->ends;
    int32_t *program = ptc_grow(line->program, &line->program_capacity,
                                line->program_length + steps, sizeof *program);
    line->program = program ? program : line->program;
    lane *lanes = ptc_grow(line->lanes, &line->lane_capacity, line->lane_count + PTC_MAX_LANES,
                           sizeof *lanes);
    line->lanes = lanes ? lanes : line->lanes;
    int32_t *numbers = ptc_grow(line->end_of_step, &line->step_capacity, steps, sizeof *numbers);
    line->end_of_step = numbers ? numbers : line->end_of_step;
    return ends && program && lanes && numbers;
}

static void read_step(timeline *line, ptc_vertex member, const ptc_step *step, int32_t number) {
    bool sends = step->kind == PTC_STEP_SEND;
    line->end_of_step[number] = PTC_NONE;
    if (sends || step->kind == PTC_STEP_RECV) {
        line->end_of_step[number] = (int32_t)line->end_count;
        line->program[line->program_length++] = (int32_t)line->end_count;
        line->ends[line->end_count++] = (end){.bytes = step->bytes,
                                              .source = sends ? member : step->peer,
                                              .target = sends ? step->peer : member,
                                              .next = PTC_NONE,
                                              .tag = (uint8_t)step->tag,
                                              .sends = sends};
        line->has_far_messages |= sends && ptc_network_arc(line->wave.model->embedding->guest,
                                                           member, step->peer) == PTC_NONE;
    } else if (step->kind == PTC_STEP_WAIT && line->end_of_step[step->awaited] != PTC_NONE) {
        line->program[line->program_length++] = ~line->end_of_step[step->awaited];
    }
}

static void read_schedule(timeline *line, ptc_vertex member, const ptc_schedule *schedule) {
    for (int32_t index = 0; index <= schedule->last_lane; index++) {
        int32_t start = (int32_t)line->program_length;
        for (int32_t step = schedule->lane_start[index];
             step < ptc_schedule_lane_end(schedule, index); step++) {
            read_step(line, member, &schedule->steps[step], step);
        }
        line->lanes[line->lane_count++] = (lane){start, (int32_t)line->program_length, 0};
    }
}

static ptc_status read_schedules(timeline *line, const ptc_algorithm *algorithm,
                                 ptc_problem problem, bool *rough, ptc_error *error) {
    ptc_schedule schedule = {.traffic_only = true};
    ptc_status status = PTC_OK;
    for (problem.member = 0; problem.member < problem.size && !*rough; problem.member++) {
        ptc_schedule_reset(&schedule);
        algorithm->build(&problem, &schedule);
        if (schedule.failed || !make_room(line, &schedule)) {
            status = PTC_FAIL_MEMORY(error);
            break;
        }
        read_schedule(line, problem.member, &schedule);
        line->unmatched[problem.member] = PTC_NONE;
        *rough = schedule.more || (line->has_far_messages &&
                                   line->wave.links->node_count > MAX_NODES_WITH_FAR_MESSAGES);
    }
    ptc_schedule_release(&schedule);
    return status;
}

static bool leaves_at_once(const end *one) {
    return one->sends && one->bytes <= PTC_EAGER_BYTES;
}

static ptc_status launch(timeline *line, int32_t index, double start_us, ptc_error *error) {
    const end *send = &line->ends[index];
    ptc_wave_message message = {.start_us = start_us,
                                .bytes = send->bytes,
                                .source = send->source,
                                .target = send->target,
                                .label = index};
    return ptc_wave_add(&line->wave, message, error);
}

static void complete_receive(timeline *line, const end *send) {
    end *receive = &line->ends[send->next];
    receive->time_us = fmax(receive->time_us, send->arrival_us);
    receive->done = true;
    line->finish_us = fmax(line->finish_us, receive->time_us);
}

static ptc_status pair(timeline *line, int32_t send_index, int32_t receive_index,
                       ptc_error *error) {
    end *send = &line->ends[send_index];
    send->next = receive_index;
    send->paired = true;
    if (!leaves_at_once(send)) {
        return launch(line, send_index, fmax(send->time_us, line->ends[receive_index].time_us),
                      error);
    }
    if (send->arrived) {
        complete_receive(line, send);
    }
    return PTC_OK;
}

static ptc_status start(timeline *line, int32_t index, double clock_us, ptc_error *error) {
    end *own = &line->ends[index];
    own->time_us = clock_us;
    own->done = leaves_at_once(own);
    if (own->done) {
        PTC_TRY(launch(line, index, clock_us, error));
    }
    int32_t *place = &line->unmatched[own->target];
    for (; *place != PTC_NONE; place = &line->ends[*place].next) {
        int32_t found = *place;
        const end *other = &line->ends[found];
        if (other->sends != own->sends && other->source == own->source && other->tag == own->tag) {
            *place = other->next;
            return own->sends ? pair(line, index, found, error) : pair(line, found, index, error);
        }
    }
    *place = index;
    return PTC_OK;
}

static ptc_status advance(timeline *line, lane *at, bool *moved, ptc_error *error) {
    for (; at->next < at->stop; at->next++) {
        int32_t entry = line->program[at->next];
        if (entry >= 0) {
            PTC_TRY(start(line, entry, at->clock_us, error));
        } else if (line->ends[~entry].done) {
            at->clock_us = fmax(at->clock_us, line->ends[~entry].time_us);
        } else {
            break;
        }
        *moved = true;
    }
    return PTC_OK;
}

/* A long message fills its route and then waits for its receive. Its send is complete when the last
 * chunk has left the first link. */
static void deliver(timeline *line, const ptc_wave_message *message) {
    ptc_transit transit = ptc_wave_transit(&line->wave, message);
    end *send = &line->ends[message->label];
    send->arrival_us = send->time_us + transit.whole_us;
    if (!leaves_at_once(send)) {
        double last_link_us = transit.link_us - line->wave.model->figures.latency_us;
        send->arrival_us = fmax(send->arrival_us, line->ends[send->next].time_us + last_link_us);
        send->time_us = send->arrival_us - (transit.whole_us - transit.link_us);
    }
    send->done = send->arrived = true;
    if (send->paired) {
        complete_receive(line, send);
    }
}

/* On a large guest, a message's two ends are far apart in memory and fetching them is most of the
 * work. */
static void deliver_wave(timeline *line) {
    ptc_wave_load(&line->wave);
    const ptc_wave_message *messages = line->wave.messages;
    for (int64_t i = 0; i < line->wave.message_count; i++) {
        if (i + FETCH_AHEAD < line->wave.message_count) {
            __builtin_prefetch(&line->ends[messages[i + FETCH_AHEAD].label]);
            const end *soon = &line->ends[messages[i + FETCH_AHEAD / 2].label];
            __builtin_prefetch(soon->paired ? &line->ends[soon->next] : soon);
        }
        deliver(line, &messages[i]);
    }
}

static ptc_status run_waves(timeline *line, ptc_error *error) {
    for (bool moved = true; moved;) {
        moved = false;
        ptc_wave_clear(&line->wave);
        for (int64_t i = 0; i < line->lane_count; i++) {
            PTC_TRY(advance(line, &line->lanes[i], &moved, error));
        }
        deliver_wave(line);
    }
    for (int64_t i = 0; i < line->end_count; i++) {
        if (!line->ends[i].done) {
            return PTC_FAIL(error, PTC_ERR_SYSTEM, "the message from vertex %d to %d never arrives",
                            line->ends[i].source, line->ends[i].target);
        }
    }
    return PTC_OK;
}

ptc_status ptc_timeline_predict(const ptc_model *model, const ptc_algorithm *algorithm,
                                const ptc_problem *problem, ptc_prediction *prediction,
                                ptc_error *error) {
    timeline line = {.unmatched = ptc_allocate(problem->size, sizeof(int32_t))};
    *prediction = (ptc_prediction){0};
    ptc_status status =
        line.unmatched ? ptc_wave_create(model, &line.wave, error) : PTC_FAIL_MEMORY(error);
    if (status == PTC_OK) {
        status = read_schedules(&line, algorithm, *problem, &prediction->rough, error);
    }
    if (status == PTC_OK && !prediction->rough) {
        status = run_waves(&line, error);
        prediction->time_us = line.finish_us;
    }
    ptc_wave_release(&line.wave);
    free(line.ends);
    free(line.program);
    free(line.lanes);
    free(line.end_of_step);
    free(line.unmatched);
    return status;
}
