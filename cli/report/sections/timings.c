/* The detailed charts: time and dilation cost against message size, and time against hops. */
#include "sections.h"

/* Algorithms that were run at the same size need a curve each. One algorithm for small sizes and
 * another for large share a curve. */
static bool has_rival_algorithms(ptc_page *page, const json_t *line) {
    return json_array_size(ptc_rows_group(page, line, "bytes")) < json_array_size(line);
}

static const char *curve_name(ptc_page *page, const char *name, const json_t *row, bool rivals) {
    return rivals ? ptc_page_text(page, "%s, %s", name, ptc_json_string_at(row, "algorithm"))
                  : name;
}

static ptc_chart_point median_of(const json_t *row, const char *x_key) {
    ptc_chart_point point = ptc_chart_point_of(row, x_key, "median_us");
    point.low = ptc_json_number_at(row, "ci_low_us");
    point.high = ptc_json_number_at(row, "ci_high_us");
    return point;
}

/* The routed variant has its embedding's colour. */
static void add_times(ptc_chart *chart, const json_t *line) {
    ptc_page *page = chart->page;
    const bool rivals = has_rival_algorithms(page, line);
    PTC_EACH(row, line) {
        const char *name = curve_name(page, ptc_json_string_at(row, "variant"), row, rivals);
        const char *colour =
            ptc_rows_text(line, ptc_row_is(row, "variant", "routed") ? "embedding" : "variant");
        ptc_chart_add(chart, PTC_CURVE(name, colour, JOINED), median_of(row, "bytes"));
        ptc_curve model = PTC_CURVE(ptc_page_text(page, "%s, predicted", name), colour, JOINED);
        model.mark = json_object_get(row, "median_us") ? PTC_MARK_MODEL : PTC_MARK_JOINED;
        ptc_chart_point point = ptc_chart_point_of(row, "bytes", "predicted_us");
        point.rough = json_is_true(json_object_get(row, "rough"));
        ptc_chart_add(chart, model, point);
    }
}

static void chart_times(ptc_page *page, const json_t *results) {
    PTC_EACH(rows, ptc_rows_group(page, results, "page.source page.conditions operation")) {
        ptc_chart chart = {page,
                           ptc_page_text(page, "Time of %s: %s", ptc_rows_text(rows, "operation"),
                                         ptc_row_source_name(page, json_array_get(rows, 0))),
                           ptc_rows_text(rows, "page.conditions"),
                           .x = {PTC_SCALE_BYTES, "message size"}, .y = {PTC_SCALE_TIME, "time"}};
        PTC_EACH(each, ptc_rows_group(page, rows, "variant")) {
            add_times(&chart, each);
        }
        PTC_EACH(each, ptc_rows_group(page, rows, "bytes")) {
            ptc_chart_point bound = ptc_chart_point_of(ptc_rows_least(each, "lower_bound_us", 1),
                                                       "bytes", "lower_bound_us");
            bound.rough = false;
            ptc_chart_add(&chart, PTC_CURVE("lower bound", "mpi", MODEL), bound);
        }
        ptc_chart_finish(&chart);
    }
}

static void add_costs(ptc_chart *chart, const json_t *line, const char *name, const char *colour) {
    const bool rivals = has_rival_algorithms(chart->page, line);
    PTC_EACH(row, line) {
        ptc_chart_add(chart, PTC_CURVE(curve_name(chart->page, name, row, rivals), colour, JOINED),
                      ptc_chart_point_of(row, "bytes", "dilation_cost"));
    }
}

/* One run is one chart, with a line for each operation. Several runs get a chart for each machine
 * and operation, with a line for each run. */
static void chart_costs(ptc_page *page, const json_t *results) {
    const bool one_run = !ptc_rows_differ(page, results, "page.source");
    const json_t *costs = ptc_rows_where(page, results, "dilation_cost", NULL);
    const json_t *charts = ptc_rows_group(
        page, costs, one_run ? "page.conditions" : "page.conditions machine operation");
    PTC_EACH(rows, charts) {
        ptc_chart chart = {page,
                           ptc_page_text(page, "Dilation cost of %s on %s",
                                         ptc_rows_text(rows, one_run ? "embedding" : "operation"),
                                         ptc_rows_text(rows, one_run ? "page.machine" : "machine")),
                           ptc_rows_text(rows, "page.conditions"),
                           .x = {PTC_SCALE_BYTES, "message size"},
                           .y = {PTC_SCALE_RATIO, "routed \u00f7 direct time"}};
        PTC_EACH(line, ptc_rows_group(page, rows, "page.source operation")) {
            const char *colour = ptc_rows_text(line, one_run ? "operation" : "embedding");
            add_costs(&chart, line,
                      one_run ? colour : ptc_row_run_name(page, rows, json_array_get(line, 0)),
                      colour);
        }
        ptc_chart_finish(&chart);
    }
}

static void add_hop_point(ptc_chart *chart, const json_t *point) {
    const char *links = ptc_link_class_words(ptc_json_string_at(point, "class"));
    const char *measured = ptc_page_text(chart->page, "measured%s%s", *links ? " " : "", links);
    const char *fitted = ptc_page_text(chart->page, "fitted%s%s", *links ? " " : "", links);
    ptc_chart_add(chart, PTC_CURVE(measured, measured, POINTS), median_of(point, "hops"));
    ptc_chart_add(chart, PTC_CURVE(fitted, measured, MODEL),
                  ptc_chart_point_of(point, "hops", "fitted_us"));
}

static void chart_hops(ptc_page *page, const json_t *results) {
    PTC_EACH(run, ptc_rows_group(page, results, "page.source")) {
        const json_t *first = json_array_get(run, 0);
        const json_t *all = ptc_json_find(ptc_row_source(page, first)->document, "fit.points");
        PTC_EACH(points, ptc_rows_group(page, all, "bytes")) {
            const double bytes = ptc_json_number_at(json_array_get(points, 0), "bytes");
            ptc_chart chart = {
                page,
                ptc_page_text(page, "Half a ping-pong of %s: %s", ptc_page_size(page, bytes),
                              ptc_row_source_name(page, first)),
                ptc_rows_text(run, "page.conditions"), .x = {PTC_SCALE_COUNT, "hops"},
                .y = {PTC_SCALE_PLAIN, "median time (\u00b5s)"}};
            PTC_EACH(point, points) {
                add_hop_point(&chart, point);
            }
            ptc_chart_finish(&chart);
        }
    }
}

void ptc_section_timings(ptc_page *page) {
    const json_t *results = ptc_rows_where(page, ptc_rows_timed(page), "kind", "results");
    ptc_page_heading(
        page, "Dilation cost against message size",
        "The routed time over the direct time. At the grey line the embedding costs nothing.");
    chart_costs(page, results);
    ptc_page_heading(
        page, "Time against message size",
        "routed goes through the embedding, direct sends each edge as one message, mpi "
        "is the MPI library's own operation (in simulation, SimGrid's), relay is bare "
        "MPI along the route, and native uses the machine's own links. Points are "
        "medians, and bars their 95% intervals.");
    chart_times(page, results);
    ptc_page_heading(page, "Time against hops",
                     "Half a ping-pong over routes of each length, with the line that the model "
                     "fits. For small messages its slope is the cost of one hop.");
    chart_hops(page, results);
}
