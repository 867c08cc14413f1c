#include "bench_run.h"

#include "failure.h"
#include "model/choice.h"
#include "plan/prediction.h"
#include "results/results.h"
#include "results/trace.h"
#include "run/keys.h"
#include "run/watchdog.h"

#include <stdlib.h>

static const double CASE_S = 0.2, FIT_POINT_S = 0.05;

typedef struct bench {
    const ptc_bench_options *options;
    ptc_session session;
    ptc_plan plan;
    ptc_key_list keys;
    bool has_sorted_keys;
    ptc_results results; /* on rank 0 */
    ptc_task_list tasks; /* on rank 0, for `best` */
} bench;

static bool is_first(const bench *run) {
    return run->session.rank == 0;
}

/* What can be refused is refused before the search for an embedding, which can take minutes. */
static ptc_status check_input(bench *run, MPI_Comm comm, ptc_error *error) {
    const ptc_bench_options *options = run->options;
    PTC_TRY(ptc_bench_options_check_files(options, error));
    if (options->keys_path) {
        PTC_TRY(ptc_keys_read(options->keys_path, run->keys.type, &run->keys, error));
    }
    ptc_network *machine, *guest;
    PTC_TRY(ptc_embedding_networks(&options->request, &machine, &guest, error));
    ptc_plan plan;
    ptc_status status = ptc_plan_create(options, guest, run->keys.count, &plan, error);
    if (status == PTC_OK) {
        status = ptc_check_rank_count(
            comm, machine, ptc_bench_needs_relays(options) ? 0 : guest->node_count, error);
    }
    if (status == PTC_OK) {
        status = ptc_plan_list_tasks(&plan, options, guest, &run->tasks, error);
    }
    ptc_plan_release(&plan);
    ptc_network_destroy(machine);
    ptc_network_destroy(guest);
    return status;
}

static double share_of_ranks_on_host(const ptc_session *session) {
    if (PTC_IS_SIMULATED) {
        return 1;
    }
    MPI_Comm host;
    int ranks;
    MPI_Comm_split_type(session->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &ranks);
    MPI_Comm_free(&host);
    return (double)ranks / session->ranks;
}

static ptc_status make_plan(bench *run, ptc_error *error) {
    const ptc_embedding *embedding = run->session.embedding;
    const double host_share = share_of_ranks_on_host(&run->session);
    MPI_Bcast(&run->keys.count, 1, MPI_INT64_T, 0, run->session.comm);
    PTC_TRY(ptc_plan_create(run->options, embedding->guest, run->keys.count, &run->plan, error));
    ptc_plan_choose_ends(&run->plan, embedding);
    PTC_TRY(ptc_plan_check_native(&run->plan, run->options, embedding, error));
    PTC_TRY(ptc_plan_check_memory(&run->plan, embedding->guest, host_share, error));
    run->session.case_count = run->plan.case_count;
    return is_first(run) ? ptc_results_begin(&run->results, &run->session, &run->plan, error)
                         : PTC_OK;
}

/* Between two nodes of the machine, so that routes of every length can be had on any embedding. */
static ptc_status time_point(bench *run, ptc_fit_point *point, ptc_error *error) {
    const ptc_case subject = {.benchmark = &ptc_benchmarks[PTC_BENCHMARK_PINGPONG],
                              .variants = PTC_ONLY(PTC_VARIANT_NATIVE),
                              .bytes = point->bytes,
                              .from = point->from,
                              .to = point->to};
    const ptc_duration duration = {PTC_AUTOMATIC, PTC_AUTOMATIC, FIT_POINT_S};
    ptc_measurement measurement;
    ptc_status status = ptc_measure(&run->session, &subject, duration, &measurement, error);
    const ptc_series *series = &measurement.series[PTC_VARIANT_NATIVE];
    if (status == PTC_OK && is_first(run)) {
        point->time = ptc_summarize(series->samples_us, measurement.iterations, PTC_INTERVAL_RISK);
        if (series->wrong) {
            status = PTC_FAIL(error, PTC_ERR_SYSTEM,
                              "a ping-pong between nodes %d and %d gave a wrong result",
                              point->from, point->to);
        }
    }
    ptc_measurement_release(&measurement);
    run->session.cases_done++;
    return ptc_session_agree(&run->session, status, error);
}

static ptc_status fit_figures(bench *run, ptc_error *error) {
    ptc_session *session = &run->session;
    ptc_fit_points points = {0};
    ptc_status status = is_first(run) ? ptc_fit_choose_points(session->embedding->machine,
                                                              &session->placement, &points, error)
                                      : PTC_OK;
    PTC_TRY(ptc_session_agree(session, status, error));
    MPI_Bcast(&points.count, 1, MPI_INT32_T, 0, session->comm);
    MPI_Bcast(points.at, points.count * (int)sizeof *points.at, MPI_BYTE, 0, session->comm);
    session->case_count += (size_t)points.count;
    for (int32_t i = 0; i < points.count; i++) {
        PTC_TRY(time_point(run, &points.at[i], error));
    }
    if (is_first(run) && points.count > 0) {
        ptc_settings settings = *ptc_runtime_settings(session->runtimes[PTC_MODE_NODES]);
        status = ptc_results_add_fit(&run->results, &points, &settings, error);
    }
    return ptc_session_agree(session, status, error);
}

static bool wants_fit(const bench *run) {
    if (run->options->fit != PTC_AUTOMATIC) {
        return run->options->fit;
    }
    return ptc_bench_is_on_wall_clock(run->options) &&
           (run->plan.variants & PTC_ONLY(PTC_VARIANT_ROUTED));
}

/* Rank 0 holds the trial for all. */
static const ptc_algorithm *choose_on_model(const bench *run, const ptc_case *subject,
                                            bool native) {
    int32_t row = 0;
    if (is_first(run)) {
        const ptc_model model = {run->session.embedding, run->options->tuning.figures,
                                 .switching = ptc_settings_switching(&run->options->settings)};
        ptc_problem problem = ptc_case_problem(subject, model.embedding->guest);
        problem.native = native;
        const ptc_algorithm *chosen = ptc_model_choose(&model, problem, NULL);
        while (ptc_algorithm_at(row) != chosen) {
            row++;
        }
    }
    MPI_Bcast(&row, 1, MPI_INT32_T, 0, run->session.comm);
    return ptc_algorithm_at(row);
}

/* The wall clock's links are not the model's, so there the runtime chooses by its formulas. */
static ptc_case with_algorithms(const bench *run, ptc_case subject) {
    if (ptc_bench_is_on_wall_clock(run->options) ||
        !ptc_benchmark_is_collective(subject.benchmark)) {
        return subject;
    }
    if (!subject.algorithm && (subject.variants & PTC_GUEST_VARIANTS)) {
        subject.algorithm = choose_on_model(run, &subject, false);
    }
    if (!subject.native_algorithm && (subject.variants & PTC_ONLY(PTC_VARIANT_NATIVE))) {
        subject.native_algorithm = choose_on_model(run, &subject, true);
    }
    return subject;
}

static ptc_status run_case(bench *run, const ptc_case *planned, ptc_error *error) {
    const ptc_case settled = with_algorithms(run, *planned), *subject = &settled;
    const ptc_duration duration = {run->options->iterations, run->options->warmup, CASE_S};
    ptc_measurement measurement;
    ptc_status status = ptc_measure(&run->session, subject, duration, &measurement, error);
    if (status == PTC_OK && subject->reads_keys && run->options->sorted_path) {
        status = ptc_keys_collect(&run->session, measurement.buffers.output, &run->keys, error);
        run->has_sorted_keys = status == PTC_OK;
    }
    if (status == PTC_OK && is_first(run)) {
        ptc_watchdog_expect(NULL);
        status = ptc_results_add_case(&run->results, &run->session, subject, &measurement, error);
    }
    ptc_measurement_release(&measurement);
    run->session.cases_done++;
    return ptc_session_agree(&run->session, status, error);
}

static ptc_status run_cases(bench *run, ptc_error *error) {
    if (run->options->keys_path) {
        PTC_TRY(ptc_keys_deal(&run->session, &run->keys, error));
    }
    if (wants_fit(run)) {
        PTC_TRY(fit_figures(run, error));
    }
    for (size_t i = 0; i < run->plan.case_count; i++) {
        PTC_TRY(run_case(run, &run->plan.cases[i], error));
    }
    return PTC_OK;
}

/* Whatever was finished is written after a failure too, whose message then stands. */
static ptc_status write_results(bench *run, ptc_status status, ptc_error *error) {
    ptc_watchdog_expect(NULL);
    ptc_progress_ticker_stop();
    ptc_progress_bar_clear(&run->session.progress);
    if (status != PTC_OK) {
        ptc_results_finish(&run->results, false, NULL);
        return status;
    }
    PTC_TRY(ptc_results_finish(&run->results, true, error));
    return run->has_sorted_keys ? ptc_keys_write(run->options->sorted_path, &run->keys, error)
                                : PTC_OK;
}

static ptc_status run_in_session(bench *run, ptc_error *error) {
    PTC_TRY(ptc_session_agree(&run->session, make_plan(run, error), error));
    ptc_status status = run_cases(run, error);
    if (is_first(run)) {
        status = write_results(run, status, error);
    }
    PTC_TRY(ptc_session_agree(&run->session, status, error));
    return run->options->trace_path ? ptc_trace_run(&run->session, &run->plan, error) : PTC_OK;
}

ptc_status ptc_bench_run(const ptc_bench_options *options, MPI_Comm comm, ptc_error *error) {
    bench run = {.options = options,
                 .keys.type = ptc_bench_options_type(options, PTC_CONTENT_KEYS)};
    ptc_session_open(&run.session, options, comm);
    ptc_status status = is_first(&run) ? check_input(&run, comm, error) : PTC_OK;
    status = ptc_agree(comm, status, error);
    if (status == PTC_OK) {
        status = ptc_session_embed(&run.session, &run.tasks, error);
    }
    if (status == PTC_OK) {
        status = run_in_session(&run, error);
    }
    ptc_results_release(&run.results);
    ptc_plan_release(&run.plan);
    ptc_task_list_release(&run.tasks);
    free(run.keys.keys);
    ptc_session_close(&run.session);
    return status;
}
