#include "chart.h"

#include "allocate.h"
#include "pictures/markup.h"
#include "rows.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* These have the first colours, whatever else is on the page. */
static const char *const fixed_names[] = {"paper", "xor",    "tuned", "diagonal", "standard",
                                          "best",  "direct", "mpi",   "native",   "relay"};

static int colour_for(ptc_page *page, const char *name) {
    for (size_t i = 0; i < PTC_LENGTH(fixed_names); i++) {
        if (strcmp(name, fixed_names[i]) == 0) {
            return (int)i;
        }
    }
    const size_t next = PTC_LENGTH(fixed_names) + json_object_size(page->colours);
    if (!json_object_get(page->colours, name)) {
        json_object_set_new_nocheck(page->colours, name, json_integer((json_int_t)next));
    }
    return (int)json_integer_value(json_object_get(page->colours, name));
}

static bool has_shape(const ptc_chart *chart, int shape) {
    for (int64_t i = 0; i < chart->curve_count; i++) {
        if (chart->curves[i].mark <= PTC_MARK_POINTS && chart->curves[i].shape == shape) {
            return true;
        }
    }
    return false;
}

static void append(ptc_chart *chart, ptc_curve curve, ptc_chart_point point) {
    if (!PTC_GROW(chart->curves, chart->curve_capacity, chart->curve_count) ||
        !PTC_GROW(chart->points, chart->point_capacity, chart->point_count)) {
        ptc_page_check(chart->page, false);
        return;
    }
    point.curve = 0;
    while (point.curve < chart->curve_count &&
           strcmp(chart->curves[point.curve].name, curve.name) != 0) {
        point.curve++;
    }
    if (point.curve == chart->curve_count) {
        curve.colour = colour_for(chart->page, curve.coloured_as);
        curve.shape = curve.colour % (int)PTC_LENGTH(fixed_names);
        for (int next = 0; has_shape(chart, curve.shape); next++) {
            curve.shape = next;
        }
        chart->curves[chart->curve_count++] = curve;
    }
    chart->points[chart->point_count++] = point;
}

static bool can_plot(double value) {
    return value >= 1e-12 && value <= 1e15;
}

ptc_chart_point ptc_chart_point_of(const json_t *row, const char *x_key, const char *y_key) {
    return (ptc_chart_point){ptc_json_number_at(row, x_key), ptc_json_number_at(row, y_key),
                             .rough = json_is_true(ptc_json_find(row, "page.rough"))};
}

void ptc_chart_add(ptc_chart *chart, ptc_curve curve, ptc_chart_point point) {
    const bool holds_zero = chart->y.scale == PTC_SCALE_PLAIN;
    if (!(can_plot(point.y) || (holds_zero && point.y == 0)) ||
        !(point.x == 0 || can_plot(point.x))) {
        return;
    }
    if (!can_plot(point.low) || !can_plot(point.high)) {
        point.low = point.high = point.y;
    }
    append(chart, curve, point);
    if (point.rough) {
        append(chart, PTC_CURVE("rough prediction", "direct", RING), point);
    }
}

/* A bar's point has its row in x, and its two ends in low and high. */
void ptc_chart_add_bar(ptc_chart *chart, ptc_curve curve, const char *name, double length) {
    if (!(can_plot(length) || length == 0) || (!name && chart->point_count == 0)) {
        return;
    }
    if (name) {
        chart->bar_names = chart->bar_names ? chart->bar_names : ptc_rows_create(chart->page);
        ptc_rows_append(chart->page, chart->bar_names, "o", ptc_json_text(name));
    }
    const double start = name ? 0 : chart->points[chart->point_count - 1].high;
    append(chart, curve,
           (ptc_chart_point){(double)json_array_size(chart->bar_names), length, start,
                             .high = start + length});
}

static ptc_status write_picture(FILE *stream, const void *picture, ptc_error *error) {
    (void)error;
    fprintf(stream, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n%s", (const char *)picture);
    return PTC_OK;
}

/* The file is named after the title's letters and digits. Namesakes are numbered. */
static ptc_status save(ptc_page *page, const char *title, const char *picture) {
    if (page->no_gnuplot) {
        return PTC_FAIL(page->error, PTC_ERR_SYSTEM,
                        "--figures needs gnuplot, which is not on PATH; install it (Debian: "
                        "gnuplot-nox)");
    }
    char name[100] = "";
    size_t used = 0;
    for (const char *at = title; *at && used + 2 < sizeof name; at++) {
        if (isalnum((unsigned char)*at)) {
            name[used] = '-';
            used += used > 0 && !isalnum((unsigned char)at[-1]);
            name[used++] = (char)tolower((unsigned char)*at);
        }
    }
    const json_int_t count = json_integer_value(json_object_get(page->figure_names, name)) + 1;
    PTC_TRY(ptc_document_add(page->figure_names, page->error, "{s:I}", name, count));
    const char *number = count > 1 ? ptc_page_text(page, "_%lld", count) : "";
    char *path = NULL;
    if (asprintf(&path, "%s/%s%s.svg", page->figure_folder, name, number) < 0) {
        return PTC_FAIL_MEMORY(page->error);
    }
    const ptc_status status = ptc_output_stream(path, write_picture, picture, page->error);
    free(path);
    return status;
}

/* Of a chart, or else of a drawing. */
static void add_figure(ptc_page *page, ptc_chart *chart, const ptc_drawing *drawing) {
    const char *title = chart ? chart->title : drawing->title;
    char *picture = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&picture, &bytes);
    ptc_page_check(page, memory);
    PTC_PAGE_TRY(page, chart ? ptc_chart_write_svg(memory, chart, &page->no_gnuplot, page->error)
                             : ptc_drawing_write(memory, drawing, page->error));
    ptc_page_check(page, memory && fclose(memory) == 0);
    if (page->status == PTC_OK) {
        FILE *stream = ptc_page_block(page);
        fprintf(stream, "<figure%s>%s", chart ? " class=\"chart\"" : "", picture);
        if (chart && page->no_gnuplot) {
            ptc_markup_element(stream, "figcaption", "%s", title);
            fputs("<p class=\"warning\">This chart needs gnuplot, which was not found.</p>",
                  stream);
        }
        fputs("</figure>", stream);
        page->status = page->figure_folder ? save(page, title, picture) : PTC_OK;
    }
    free(picture);
}

void ptc_chart_finish(ptc_chart *chart) {
    if (chart->point_count > 0) {
        add_figure(chart->page, chart, NULL);
    }
    free(chart->curves);
    free(chart->points);
}

void ptc_page_drawing(ptc_page *page, const ptc_drawing *drawing) {
    add_figure(page, NULL, drawing);
}
