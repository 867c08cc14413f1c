/* Every candidate is timed by the model, and the quickest is kept. The named embeddings come first,
 * so the result is never slower than they are. */
#include "best.h"

#include "allocate.h"
#include "critical_path.h"
#include "dimensions.h"
#include "failure.h"
#include "judge.h"
#include "request/methods.h"
#include "routing/balanced_routes.h"
#include "tuned/tuned.h"

#include <math.h>
#include <stdio.h>

enum { STEPS_A_VERTEX = 1600000, MOST_STEPS = 1000000000, MAX_STARTS = 16 };
/* Once judging has cost this many transfers for each step of effort, no more is searched for. */
static const double TRANSFERS_A_STEP = 0.025;
static const double WARM = 0.3;

/* A placement to go on from, with the algorithms that suit it. */
typedef struct start {
    ptc_node *node_of;
    ptc_repeated_graph *graphs; /* of the tasks that could be recorded */
    int64_t graph_count;
    double time_us;
} start;

typedef struct contest {
    ptc_search search; /* its tuning reports no progress */
    const ptc_tuning *tuning;
    ptc_tuning quiet;
    ptc_judge judge;
    ptc_embedding *best;
    ptc_embedding entry;     /* borrows the networks */
    start leader, runner_up; /* the best so far, with its quickest and second quickest algorithms */
    start named[MAX_STARTS];
    int32_t named_count, stages_done;
} contest;

static bool create_start(const contest *state, start *made) {
    made->node_of = ptc_allocate(state->best->guest->node_count, sizeof *made->node_of);
    made->graphs = ptc_allocate(state->judge.workload->count, sizeof *made->graphs);
    made->time_us = INFINITY;
    return made->node_of && made->graphs;
}

static void release_start(start *kept) {
    free(kept->node_of);
    free(kept->graphs);
}

static void copy_placement(const contest *state, ptc_node *to, const ptc_node *from) {
    memcpy(to, from, (size_t)state->best->guest->node_count * sizeof *to);
}

static void keep_start(const contest *state, bool runner_up, double time_us, start *kept) {
    copy_placement(state, kept->node_of, state->entry.node_of);
    kept->time_us = time_us;
    kept->graph_count = 0;
    for (int64_t task = 0; task < state->judge.workload->count; task++) {
        const ptc_alternative *way = ptc_judge_pick(&state->judge, task, runner_up);
        if (way->graph.message_count > 0) {
            kept->graphs[kept->graph_count++] = (ptc_repeated_graph){
                &way->graph, state->judge.workload->items[task].calls / ptc_task_calls(&way->task)};
        }
    }
}

/* An algorithm that the workload itself asked for is no choice of the search. Nor are those of a
 * recording, whose replay took the defaults. */
static void name_algorithms(const contest *state) {
    ptc_embedding *best = state->best;
    best->choice_count = 0;
    for (int64_t index = 0; index < state->judge.workload->count; index++) {
        const ptc_task *task = &ptc_judge_pick(&state->judge, index, false)->task;
        if (task->algorithm && !state->judge.workload->recording &&
            !state->judge.workload->items[index].task.algorithm) {
            ptc_algorithm_choice *choice = &best->choices[best->choice_count++];
            *choice =
                (ptc_algorithm_choice){.members = task->problem.size, .bytes = task->problem.bytes};
            snprintf(choice->operation, sizeof choice->operation, "%s", ptc_task_name(task));
            snprintf(choice->algorithm, sizeof choice->algorithm, "%s", task->algorithm->name);
        }
    }
}

static void adopt_entry(contest *state) {
    ptc_embedding *best = state->best, *entry = &state->entry;
    copy_placement(state, best->node_of, entry->node_of);
    memcpy(best->route_start, entry->route_start,
           ((size_t)best->guest->link_count + 1) * sizeof *best->route_start);
    free(best->route_nodes);
    best->route_nodes = entry->route_nodes;
    entry->route_nodes = NULL;
    name_algorithms(state);
}

static void report_progress(const contest *state, int64_t stages_done) {
    enum { STAGES = 17 };
    if (state->tuning->report_progress) {
        state->tuning->report_progress(state->tuning->progress_context,
                                       stages_done < 0        ? STAGES
                                       : stages_done < STAGES ? stages_done
                                                              : STAGES - 1,
                                       STAGES);
    }
}

/* Keeps the entry if it is the quickest so far. `kept` may be NULL. */
static ptc_status judge_entry(contest *state, start *kept, ptc_error *error) {
    double time_us = 0;
    PTC_TRY(ptc_judge_time(&state->judge, &state->entry, &time_us, error));
    if (kept) {
        keep_start(state, false, time_us, kept);
    }
    if (time_us < state->leader.time_us || !state->best->route_nodes) {
        keep_start(state, false, time_us, &state->leader);
        keep_start(state, true, time_us, &state->runner_up);
        adopt_entry(state);
    }
    free(state->entry.route_nodes);
    state->entry.route_nodes = NULL;
    report_progress(state, state->stages_done);
    return PTC_OK;
}

/* A closed form that is refused is no rival. `tuned` takes any guest that fits. */
static ptc_status enter_named(contest *state, ptc_error *error) {
    ptc_embedding *entry = &state->entry;
    for (const ptc_method *const *method = ptc_methods; *method; method++) {
        state->stages_done++;
        ptc_status status =
            ptc_method_place(*method, entry->machine, entry->guest, entry->node_of, error);
        status = status == PTC_OK ? (*method)->build(entry, &state->quiet, error) : status;
        if (status == PTC_ERR_INPUT && (*method)->place) {
            continue;
        }
        PTC_TRY(status);
        start *kept = &state->named[state->named_count++];
        PTC_TRY(create_start(state, kept) ? judge_entry(state, kept, error)
                                          : PTC_FAIL_MEMORY(error));
    }
    return PTC_OK;
}

/* The embedding came with the user's placement and routes. */
static ptc_status enter_given(contest *state, ptc_error *error) {
    ptc_embedding *best = state->best, *entry = &state->entry;
    copy_placement(state, entry->node_of, best->node_of);
    memcpy(entry->route_start, best->route_start,
           ((size_t)best->guest->link_count + 1) * sizeof *best->route_start);
    entry->route_nodes = best->route_nodes;
    best->route_nodes = NULL;
    start *kept = &state->named[state->named_count++];
    return create_start(state, kept) ? judge_entry(state, kept, error) : PTC_FAIL_MEMORY(error);
}

static bool can_go_on(const contest *state) {
    return (double)state->judge.transfers < TRANSFERS_A_STEP * (double)state->search.effort_steps;
}

static ptc_status enter_annealed(contest *state, const start *from, double heat, int64_t steps,
                                 ptc_error *error) {
    const ptc_model model = {.figures = state->tuning->figures,
                             .switching = state->judge.workload->switching};
    ptc_search *search = &state->search;
    state->stages_done++;
    if (!can_go_on(state) || from->graph_count == 0) {
        return PTC_OK;
    }
    copy_placement(state, state->entry.node_of, from->node_of);
    PTC_TRY(ptc_shorten_critical_paths(search, &model, from->graphs, from->graph_count, heat,
                                       search->steps + steps, state->entry.node_of, error));
    if (memcmp(state->entry.node_of, from->node_of,
               (size_t)search->guest->node_count * sizeof *from->node_of) == 0) {
        return PTC_OK;
    }
    PTC_TRY(ptc_embedding_route(&state->entry, error));
    return judge_entry(state, NULL, error);
}

/* The mean size of a message, where each counts by its bytes. */
static int64_t typical_bytes(const start *from) {
    double squares = 0, bytes = 0;
    for (const ptc_repeated_graph *each = from->graphs; each < from->graphs + from->graph_count;
         each++) {
        for (int64_t i = 0; i < each->graph->message_count; i++) {
            const double own = (double)each->graph->messages[i].bytes;
            squares += each->calls * own * own;
            bytes += each->calls * own;
        }
    }
    return bytes > 0 ? (int64_t)(squares / bytes) : 1;
}

/* `tuned` for the workload's own size of message. It keeps each round's messages off each other's
 * links, which the critical path does not see. `from` is NULL for a search of its own. */
static ptc_status enter_tuned(contest *state, const start *from, ptc_error *error) {
    ptc_tuning tuning = state->quiet;
    tuning.objective = PTC_OBJECTIVE_TIME;
    tuning.message_bytes = typical_bytes(from ? from : &state->leader);
    tuning.effort_steps = state->search.effort_steps / (from ? 16 : 4) + 1;
    state->stages_done++;
    if (!can_go_on(state) || state->search.guest->link_count == 0) {
        return PTC_OK;
    }
    if (from) {
        copy_placement(state, state->entry.node_of, from->node_of);
    }
    PTC_TRY(from ? ptc_tune_from_placement(&state->entry, &tuning, error)
                 : ptc_tuned_method.build(&state->entry, &tuning, error));
    return judge_entry(state, NULL, error);
}

/* Exchanges two of the leader's dimensions for as long as that gains, and the judging stays within
 * `transfers`. The most distant ones come first, since their messages differ most. */
static ptc_status order_dimensions(contest *state, int64_t transfers, ptc_error *error) {
    const int32_t count = ptc_guest_dimensions(state->best->guest);
    const int64_t until = state->judge.transfers + transfers;
    for (double before_us = INFINITY; state->leader.time_us < before_us;) {
        before_us = state->leader.time_us;
        for (int32_t apart = count - 1; apart > 0; apart--) {
            for (int32_t low = 0; low + apart < count && state->judge.transfers < until; low++) {
                PTC_TRY(
                    ptc_exchange_dimensions(state->best, low, low + apart, &state->entry, error));
                PTC_TRY(judge_entry(state, NULL, error));
            }
        }
    }
    return PTC_OK;
}

static int compare_starts(const void *left, const void *right) {
    const start *one = left, *other = right;
    return (one->time_us > other->time_us) - (one->time_us < other->time_us);
}

static ptc_status improve(contest *state, ptc_error *error) {
    ptc_search *search = &state->search;
    const int64_t effort = search->effort_steps;
    qsort(state->named, (size_t)state->named_count, sizeof *state->named, compare_starts);
    PTC_TRY(ptc_machine_usable_nodes(search->machine, search->guest, search->usable, error));
    PTC_TRY(ptc_distance_table_create(search->machine, &search->distances, error));
    PTC_TRY(order_dimensions(state, effort / 100, error));
    PTC_TRY(enter_annealed(state, &state->leader, 1, effort / 4, error));
    for (int32_t i = 0; i < state->named_count; i++) {
        PTC_TRY(i < 2 ? enter_tuned(state, &state->named[i], error) : PTC_OK);
        PTC_TRY(enter_annealed(state, &state->named[i], WARM, effort / 20, error));
    }
    PTC_TRY(enter_tuned(state, NULL, error));
    if (memcmp(state->runner_up.graphs, state->leader.graphs,
               (size_t)state->leader.graph_count * sizeof *state->leader.graphs) != 0) {
        PTC_TRY(enter_annealed(state, &state->runner_up, 1, effort / 8, error));
    }
    return enter_annealed(state, &state->leader, WARM, effort / 8, error);
}

static ptc_status hold_contest(contest *state, const ptc_task_list *workload, ptc_error *error) {
    ptc_embedding *best = state->best;
    PTC_TRY(ptc_judge_create(workload, state->tuning, &state->judge, error));
    free(best->choices);
    best->choices = ptc_allocate(workload->count, sizeof *best->choices);
    if (!best->choices || !state->search.usable || !state->entry.node_of ||
        !state->entry.route_start || !create_start(state, &state->leader) ||
        !create_start(state, &state->runner_up)) {
        return PTC_FAIL_MEMORY(error);
    }
    PTC_TRY(best->route_nodes ? enter_given(state, error) : PTC_OK);
    PTC_TRY(enter_named(state, error));
    return best->guest->node_count > 1 && ptc_distance_table_covers(best->machine)
               ? improve(state, error)
               : PTC_OK;
}

ptc_status ptc_best_search(const ptc_task_list *workload, const ptc_tuning *tuning,
                           ptc_embedding *embedding, ptc_error *error) {
    const ptc_network *machine = embedding->machine, *guest = embedding->guest;
    const int64_t usual_steps =
        (int64_t)fmin((double)STEPS_A_VERTEX * guest->node_count, MOST_STEPS);
    contest state = {
        .search = {.machine = machine,
                   .guest = guest,
                   .tuning = &state.quiet,
                   .usable = ptc_allocate(machine->node_count, sizeof(bool)),
                   .random = {tuning->seed},
                   .effort_steps = tuning->effort_steps > 0 ? tuning->effort_steps : usual_steps},
        .tuning = tuning,
        .quiet = *tuning,
        .best = embedding,
        .entry = *embedding};
    state.quiet.report_progress = NULL;
    state.entry.route_nodes = NULL;
    state.entry.choices = NULL;
    state.entry.choice_count = 0;
    state.entry.node_of = ptc_allocate(guest->node_count, sizeof(ptc_node));
    state.entry.route_start = ptc_allocate(guest->link_count + 1, sizeof(int64_t));
    ptc_status status = hold_contest(&state, workload, error);
    report_progress(&state, -1);
    for (int32_t i = 0; i < state.named_count; i++) {
        release_start(&state.named[i]);
    }
    release_start(&state.leader);
    release_start(&state.runner_up);
    ptc_judge_release(&state.judge);
    ptc_search_release(&state.search, &state.entry);
    return status;
}
