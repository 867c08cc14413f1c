/* Payload that goes straight to its target, and the timekeeper's notices. */
#include "live_state.h"

#include "allocate.h"
#include "datatype.h"
#include "drain.h"
#include "link/traffic.h"
#include "link/wiring.h"
#include "matching.h"
#include "progress.h"

static void trace_hop(void *context, const ptc_delay *hop) {
    ptc_runtime *runtime = context;
    ptc_live *live = runtime->live;
    const ptc_engine *engine = ptc_timekeeper_conclude(live->keeper).engine;
    const int64_t bytes =
        ptc_engine_arc_traffic(engine, hop->arc).bytes - live->traced_bytes[hop->arc];
    live->traced_bytes[hop->arc] += bytes;
    ptc_hop_record *record =
        bytes > 0 || hop->message->bytes == 0 ? ptc_trace_append(runtime) : NULL;
    if (record) {
        const ptc_node *ends = runtime->links->link_ends[runtime->links->arc_link[hop->arc]];
        const ptc_node head = runtime->links->arc_head[hop->arc];
        const ptc_ps start_ps = hop->start_ps + hop->queue_ps;
        *record =
            (ptc_hop_record){(double)start_ps / PTC_PS_A_SECOND,
                             (double)(start_ps + hop->busy_ps + hop->latency_ps) / PTC_PS_A_SECOND,
                             hop->message->source,
                             hop->message->target,
                             ptc_wiring_node_at(runtime, ends[0] == head ? ends[1] : ends[0]),
                             ptc_wiring_node_at(runtime, head),
                             bytes};
    }
}

static ptc_status create_timekeeper(ptc_runtime *runtime, int process_count) {
    const ptc_settings *settings = &runtime->settings;
    ptc_live *live = runtime->live;
    live->of_nodes = *runtime->embedding;
    live->of_nodes.guest = live->of_nodes.machine;
    const ptc_timekeeper_setup setup = {
        .post = &live->post,
        .model = {settings->mode == PTC_MODE_NODES ? &live->of_nodes : runtime->embedding,
                  settings->figures, ptc_settings_switching(settings),
                  .direct = settings->mode != PTC_MODE_ROUTED},
        .ranks = settings->described ? settings->described->ranks : runtime->peers->node_count,
        .compute = settings->compute,
        .rules = settings->described ? settings->described->rules : (ptc_algorithm_rules){0},
        .describe_site = settings->described ? settings->described->describe_site : NULL,
        .suspect_deadlock = settings->described ? settings->described->suspect_deadlock : NULL,
        .hop = settings->trace ? trace_hop : NULL,
        .hop_context = runtime,
        .fails_alone = settings->described,
        .processes = live->processes,
        .process_count = process_count};
    live->traced_bytes = ptc_allocate(settings->trace ? 2 * (int64_t)runtime->links->link_count : 0,
                                      sizeof *live->traced_bytes);
    return live->traced_bytes ? ptc_timekeeper_create(&setup, &live->keeper, &runtime->error)
                              : PTC_FAIL_MEMORY(&runtime->error);
}

static ptc_status allocate(ptc_runtime *runtime, int process_count) {
    ptc_live *live = runtime->live = calloc(1, sizeof *live);
    return live && (runtime->rank != PTC_TIMEKEEPER_PROCESS ||
                    (live->processes = ptc_allocate(process_count, sizeof *live->processes)))
               ? PTC_OK
               : PTC_FAIL_MEMORY(&runtime->error);
}

ptc_status ptc_live_open(ptc_runtime *runtime) {
    const ptc_settings *settings = &runtime->settings;
    int process_count;
    MPI_Comm_size(runtime->comm, &process_count);
    PTC_TRY(ptc_agree(runtime->comm, allocate(runtime, process_count), &runtime->error));
    ptc_live *live = runtime->live;
    const bool is_rank = !settings->described || runtime->vertex < settings->described->ranks;
    const ptc_live_process own = {is_rank ? runtime->vertex : PTC_NONE, runtime->position};
    MPI_Gather(&own, sizeof own, MPI_BYTE, live->processes, sizeof own, MPI_BYTE,
               PTC_TIMEKEEPER_PROCESS, runtime->comm);
    ptc_list_init(&live->undecided);
    ptc_list_init(&live->held);
    live->has_ended = own.rank == PTC_NONE;
    live->timeline = (ptc_timeline){&live->post, own.rank, settings->compute,
                                    .sends_take_time = settings->figures.overhead_us > 0};
    runtime->liveness = (ptc_liveness){&live->timeline, !settings->described};
    ptc_post_open(&live->post, runtime->comm, runtime->oversubscribed);
    ptc_check_mpi(runtime, live->post.code);
    PTC_TRY(runtime->fault);
    return live->processes ? create_timekeeper(runtime, process_count) : PTC_OK;
}

void ptc_live_close(ptc_runtime *runtime) {
    ptc_live *live = runtime->live;
    if (!live || runtime->fault != PTC_OK) {
        return;
    }
    for (ptc_list *at = runtime->matching->unexpected.next; at != &runtime->matching->unexpected;
         at = at->next) {
        ptc_header *packet = &PTC_LIST_ITEM(at, ptc_message, in_arrival_order)->packet;
        free(((ptc_announcement *)ptc_packet_body(packet))->parcel);
    }
    if (live->post.office) {
        ptc_post_close(&live->post);
    }
    ptc_timeline_release(&live->timeline);
    ptc_timekeeper_destroy(live->keeper);
    free(live->processes);
    free(live->traced_bytes);
    free(live->spare_numbers);
    free(live);
}

const ptc_timekeeper *ptc_runtime_timekeeper(const ptc_runtime *runtime) {
    return runtime->live ? runtime->live->keeper : NULL;
}

void ptc_live_on_turn(ptc_runtime *runtime, void (*take)(ptc_vertex origin, uint32_t ticket)) {
    runtime->live->take_turn = take;
}

void ptc_live_send(ptc_runtime *runtime, ptc_request *send, int64_t count, MPI_Datatype type) {
    ptc_post *post = &runtime->live->post;
    ptc_parcel *parcel = ptc_post_parcel(post, &(ptc_parcel){.bytes = send->bytes,
                                                             .kind = PTC_PARCEL_PAYLOAD,
                                                             .source = runtime->vertex,
                                                             .context = send->envelope.context,
                                                             .tag = send->envelope.tag});
    if (parcel) {
        if (send->bytes > 0 && type == MPI_DATATYPE_NULL) {
            memcpy(parcel->data, send->buffer, (size_t)send->bytes);
        } else if (send->bytes > 0) {
            send->status = ptc_type_pack(runtime, send->buffer, count, type, parcel->data);
        }
        ptc_post_send(post, ptc_runtime_rank_of(runtime, send->envelope.peer), parcel, true);
    }
    ptc_check_mpi(runtime, post->code);
    ptc_request_finish_part(runtime, send);
}

static void payload_arrived(ptc_runtime *runtime, ptc_parcel *parcel) {
    struct {
        ptc_header header;
        ptc_announcement body;
    } packet = {{.kind = PTC_PACKET_PARCEL,
                 .body_bytes = sizeof packet.body,
                 .source = parcel->source,
                 .context = parcel->context,
                 .tag = parcel->tag},
                {.bytes = parcel->bytes, .parcel = parcel}};
    ptc_flow *flow = ptc_flow_with(runtime, parcel->source);
    if (flow) {
        ptc_match_arrival(runtime, flow, &packet.header, NULL);
    }
}

static void take_turn(ptc_runtime *runtime, const ptc_parcel *turn) {
    const bool nested = runtime->requests->in_callback;
    runtime->requests->in_callback = true;
    runtime->live->take_turn(turn->source, turn->context);
    runtime->requests->in_callback = nested;
}

static void hear_of_meeting(ptc_runtime *runtime, const ptc_parcel *parcel) {
    const ptc_meeting *meeting = (const ptc_meeting *)parcel->data;
    ptc_timeline_met(&runtime->live->timeline, meeting->now_ps);
    for (int32_t port = 0; port < runtime->port_count; port++) {
        ptc_traffic_set(runtime, port, meeting->links[port].messages, meeting->links[port].bytes);
    }
    runtime->live->meetings += parcel->kind == PTC_PARCEL_MET;
    runtime->live->is_over |= parcel->kind == PTC_PARCEL_OVER;
}

static void read_notice(ptc_runtime *runtime, const ptc_parcel *notice) {
    if (notice->kind == PTC_PARCEL_MATCH) {
        ptc_live_decide(runtime, notice);
    } else if (notice->kind == PTC_PARCEL_TURN) {
        take_turn(runtime, notice);
    } else if (notice->kind == PTC_PARCEL_FAILURE) {
        runtime->fault = (ptc_status)notice->tag;
        memcpy(&runtime->error, notice->data, sizeof runtime->error);
        runtime->live->has_engine_failed = true;
    } else {
        hear_of_meeting(runtime, notice);
    }
}

bool ptc_live_has_engine_failed(const ptc_runtime *runtime) {
    return runtime->live && runtime->live->has_engine_failed;
}

bool ptc_live_step(ptc_runtime *runtime) {
    ptc_live *live = runtime->live;
    ptc_parcel *parcel = ptc_post_take(&live->post);
    const bool has_come = parcel;
    if (has_come && parcel->kind == PTC_PARCEL_PAYLOAD) {
        payload_arrived(runtime, parcel);
    } else if (has_come && parcel->kind == PTC_PARCEL_OPS) {
        ptc_timekeeper_take(live->keeper, parcel);
    } else if (has_come && parcel->kind == PTC_PARCEL_ANSWER) {
        ptc_timeline_answered(&live->timeline, parcel);
    } else if (has_come) {
        read_notice(runtime, parcel);
        free(parcel);
    }
    runtime->loop->events += has_come;
    ptc_check_mpi(runtime, live->post.code);
    return has_come;
}

ptc_status ptc_live_take_parcels(ptc_runtime *runtime) {
    enum { MOST_PARCELS = 256 }; /* so that a flood cannot keep it from returning */
    for (int taken = 0;
         taken < MOST_PARCELS && runtime->fault == PTC_OK && ptc_live_step(runtime);) {
        taken++;
    }
    return runtime->fault;
}

/* An answer leaves the context as it was, since the program is likely to go on in that. */
void ptc_live_focus(ptc_runtime *runtime, const ptc_request *receive) {
    ptc_post_focus *focus = &runtime->live->post.focus;
    if (receive && receive->posted && receive->envelope.peer != PTC_ANY_VERTEX) {
        *focus = (ptc_post_focus){true, receive->envelope.context, receive->envelope.peer};
    } else if (!receive && focus->context) {
        *focus = (ptc_post_focus){true, focus->context, PTC_NONE};
    }
}

void ptc_live_idle(ptc_runtime *runtime, bool briefly) {
    ptc_timeline_flush(&runtime->live->timeline);
    ptc_post_await(&runtime->live->post, briefly);
}

/* Only a parcel can make an idle rank send another, so counting them twice tells that none is left,
 * as in drain.c. */
static ptc_status settle(ptc_runtime *runtime, bool closing) {
    enum { SENT, TAKEN, STAYING, COUNTS };
    int64_t *sums = runtime->drain->meeting, taken_before;
    sums[TAKEN] = -1;
    do {
        taken_before = sums[TAKEN];
        while (ptc_callbacks_are_due(runtime)) {
            PTC_TRY(ptc_progress(runtime));
        }
        ptc_timeline_flush(&runtime->live->timeline);
        sums[SENT] = runtime->live->post.sent;
        sums[TAKEN] = runtime->live->post.taken;
        sums[STAYING] = !closing;
        MPI_Request request = MPI_REQUEST_NULL;
        ptc_check_mpi(runtime, MPI_Iallreduce(MPI_IN_PLACE, sums, COUNTS, MPI_INT64_T, MPI_SUM,
                                              runtime->comm, &request));
        PTC_TRY(ptc_progress_wait_mpi(runtime, &request));
    } while (sums[SENT] != taken_before);
    runtime->drain->closed = sums[STAYING] == 0;
    return PTC_OK;
}

ptc_status ptc_live_drain(ptc_runtime *runtime, bool closing) {
    ptc_live *live = runtime->live;
    if (!live->has_ended) {
        ptc_timeline_declare(&live->timeline, closing ? PTC_INTENT_END : PTC_INTENT_MEET);
        live->has_ended = closing;
    }
    while (live->meetings == 0 && !live->is_over) {
        PTC_TRY(ptc_progress_wait(runtime));
    }
    live->meetings -= live->meetings > 0;
    return settle(runtime, closing);
}
