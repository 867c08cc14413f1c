/* The charts: time against size, dilation cost against size, and time against hops. */
#include "chart.h"
#include "document.h"
#include "failure.h"
#include "page.h"
#include "pictures/markup.h"
#include "values.h"

#include <math.h>
#include <string.h>

/* A heading and a grid of charts, which appear only once there is a chart. */
typedef struct gallery {
    FILE *stream;
    const ptc_page *page;
    const char *heading;
    const char *explanation;
    bool open;
} gallery;

static ptc_status hang(gallery *wall, ptc_chart *chart, const char *title, ptc_error *error) {
    if (chart->point_count > 0 && !wall->open) {
        ptc_markup_element(wall->stream, "h2", "%s", wall->heading);
        ptc_markup_element(wall->stream, "p", "%s", wall->explanation);
        fputs("<div class=\"grid\">\n", wall->stream);
        wall->open = true;
    }
    return ptc_chart_write(wall->stream, chart, title, wall->page->no_gnuplot, error);
}

static bool agree(const json_t *first, const json_t *second, const char *key) {
    return json_equal(json_object_get(first, key), json_object_get(second, key));
}

static bool is_first_with_its(const json_t *rows, size_t index, const char *key) {
    for (size_t i = 0; i < index; i++) {
        if (agree(json_array_get(rows, i), json_array_get(rows, index), key)) {
            return false;
        }
    }
    return true;
}

/* Whether some size of the result's operation and variant was run with two algorithms, which then
 * need a line each. One algorithm for small sizes and another for large share a line. */
static bool has_rival_algorithms(const json_t *results, const json_t *result) {
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *other = json_array_get(results, i);
        if (other != result && agree(other, result, "operation") &&
            agree(other, result, "variant") && agree(other, result, "bytes")) {
            return true;
        }
    }
    return false;
}

static ptc_series series_for(const json_t *results, const json_t *result, const char *name) {
    ptc_series series = {.mark = PTC_MARK_JOINED, .colour = PTC_CHART_NEXT_COLOUR};
    bool split = has_rival_algorithms(results, result);
    snprintf(series.name, sizeof series.name, "%.200s%s%.40s", name, split ? ", " : "",
             split ? ptc_json_string_at(result, "algorithm") : "");
    return series;
}

static ptc_chart_point point_of(const json_t *row, const char *x_key, const char *y_key) {
    return (ptc_chart_point){ptc_json_number_at(row, x_key), ptc_json_number_at(row, y_key), NAN,
                             .high = NAN};
}

static ptc_chart_point median_of(const json_t *row, const char *x_key) {
    ptc_chart_point point = point_of(row, x_key, "median_us");
    point.low = ptc_json_number_at(row, "ci_low_us");
    point.high = ptc_json_number_at(row, "ci_high_us");
    return point;
}

static void add_time(ptc_chart *chart, const json_t *results, const json_t *result) {
    /* A variant has the same colour in every chart. */
    static const char *const variants[] = {"routed", "direct", "mpi", "relay", "native"};
    ptc_series series = series_for(results, result, ptc_json_string_at(result, "variant"));
    for (int i = 0; i < (int)PTC_LENGTH(variants); i++) {
        series.colour = strcmp(series.name, variants[i]) == 0 ? i : series.colour;
    }
    const ptc_chart_point point = median_of(result, "bytes");
    ptc_series model = {.mark = PTC_MARK_DASHED, .colour = ptc_chart_add(chart, &series, point)};
    snprintf(model.name, sizeof model.name, "%.240s, predicted", series.name);
    ptc_chart_add(chart, &model, point_of(result, "bytes", "predicted_us"));
}

static const json_t *results_of(const ptc_source *source) {
    return source->kind == PTC_SOURCE_RESULTS ? json_object_get(source->document, "results") : NULL;
}

static ptc_status chart_times(gallery *wall, const ptc_source *source, ptc_error *error) {
    const json_t *results = results_of(source);
    for (size_t first = 0; first < json_array_size(results); first++) {
        if (!is_first_with_its(results, first, "operation")) {
            continue;
        }
        const json_t *leader = json_array_get(results, first);
        ptc_chart chart = {.kind = PTC_CHART_TIME_BY_SIZE};
        for (size_t i = first; i < json_array_size(results); i++) {
            const json_t *result = json_array_get(results, i);
            if (agree(result, leader, "operation") && ptc_result_counts(result)) {
                add_time(&chart, results, result);
            }
        }
        char title[512];
        snprintf(title, sizeof title, "%.100s: %s", ptc_json_string_at(leader, "operation"),
                 ptc_page_source_name(wall->page, source).text);
        PTC_TRY(hang(wall, &chart, title, error));
    }
    return PTC_OK;
}

/* With `like`, the costs of its operation, named after the source. Else all, by operation. */
static void add_costs(ptc_chart *chart, const ptc_page *page, const ptc_source *source,
                      const json_t *like) {
    const json_t *results = results_of(source);
    const ptc_source_name name = ptc_page_source_name(page, source);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (ptc_result_counts(result) && (!like || agree(result, like, "operation"))) {
            ptc_series series = series_for(
                results, result, like ? name.text : ptc_json_string_at(result, "operation"));
            if (like && strcmp(series.name, name.text) == 0) { /* the same in every chart */
                series.colour = (int)(source - page->sources);
            }
            ptc_chart_add(chart, &series, point_of(result, "bytes", "dilation_cost"));
        }
    }
}

static bool has_operation(const ptc_source *sources, int count, const json_t *like) {
    for (int i = 0; i < count; i++) {
        const json_t *results = results_of(&sources[i]);
        for (size_t j = 0; j < json_array_size(results); j++) {
            if (agree(json_array_get(results, j), like, "operation")) {
                return true;
            }
        }
    }
    return false;
}

/* One run is one chart, with a line for each operation. Several runs are compared in a chart for
 * each operation, which the first run that has the operation draws. */
static ptc_status chart_costs(gallery *wall, const ptc_source *source, ptc_error *error) {
    const ptc_page *page = wall->page;
    const json_t *results = results_of(source);
    ptc_chart chart = {.kind = PTC_CHART_COST_BY_SIZE};
    if (ptc_page_count(page, PTC_SOURCE_RESULTS) == 1) {
        add_costs(&chart, page, source, NULL);
        return hang(wall, &chart, ptc_page_source_name(page, source).text, error);
    }
    for (size_t first = 0; first < json_array_size(results); first++) {
        const json_t *leader = json_array_get(results, first);
        if (is_first_with_its(results, first, "operation") &&
            !has_operation(page->sources, (int)(source - page->sources), leader)) {
            for (int i = 0; i < page->source_count; i++) {
                add_costs(&chart, page, &page->sources[i], leader);
            }
            PTC_TRY(hang(wall, &chart, ptc_json_string_at(leader, "operation"), error));
        }
    }
    return PTC_OK;
}

static void add_hop_point(ptc_chart *chart, const json_t *point) {
    const char *link_class = ptc_link_class_words(ptc_json_string_at(point, "class"));
    ptc_series measured = {.mark = PTC_MARK_POINTS, .colour = PTC_CHART_NEXT_COLOUR};
    snprintf(measured.name, sizeof measured.name, "measured%s%.100s", *link_class ? " " : "",
             link_class);
    ptc_series fitted = {.mark = PTC_MARK_DASHED,
                         .colour = ptc_chart_add(chart, &measured, median_of(point, "hops"))};
    snprintf(fitted.name, sizeof fitted.name, "fitted%s%.100s", *link_class ? " " : "", link_class);
    ptc_chart_add(chart, &fitted, point_of(point, "hops", "fitted_us"));
}

static ptc_status chart_hops(gallery *wall, const ptc_source *source, ptc_error *error) {
    const json_t *points = ptc_json_find(source->document, "fit.points");
    for (size_t first = 0; first < json_array_size(points); first++) {
        const json_t *leader = json_array_get(points, first);
        double bytes = ptc_json_number_at(leader, "bytes");
        if (!is_first_with_its(points, first, "bytes") || !(bytes >= 0 && bytes < 0x1p53)) {
            continue;
        }
        ptc_chart chart = {.kind = PTC_CHART_TIME_BY_HOPS};
        for (size_t i = first; i < json_array_size(points); i++) {
            if (agree(json_array_get(points, i), leader, "bytes")) {
                add_hop_point(&chart, json_array_get(points, i));
            }
        }
        char size[PTC_QUANTITY_CAPACITY];
        char title[512];
        snprintf(title, sizeof title, "%s: %s", ptc_size_text((int64_t)bytes, size),
                 ptc_page_source_name(wall->page, source).text);
        PTC_TRY(hang(wall, &chart, title, error));
    }
    return PTC_OK;
}

ptc_status ptc_page_timings(FILE *stream, const ptc_page *page, ptc_error *error) {
    static const struct {
        const char *heading, *explanation;
        ptc_status (*chart)(gallery *wall, const ptc_source *source, ptc_error *error);
    } galleries[] = {
        {"Time against message size",
         "routed goes through the embedding, direct sends each edge as one message, mpi is the MPI "
         "library's own operation (in simulation, SimGrid's), relay is bare MPI along the route, "
         "and native uses the "
         "machine's own links. Points are medians, and bars their 95% intervals.",
         chart_times},
        {"Dilation cost against message size",
         "The routed time over the direct time. At the grey line the embedding costs nothing.",
         chart_costs},
        {"Time against hops",
         "Half a ping-pong over routes of each length, with the line that the model fits. For "
         "small messages its slope is the cost of one hop.",
         chart_hops}};
    for (size_t row = 0; row < PTC_LENGTH(galleries); row++) {
        gallery wall = {stream, page, galleries[row].heading, galleries[row].explanation, false};
        for (int i = 0; i < page->source_count; i++) {
            PTC_TRY(galleries[row].chart(&wall, &page->sources[i], error));
        }
        fputs(wall.open ? "</div>\n" : "", stream);
    }
    return PTC_OK;
}
